import {isRefusal} from '../../../../daemon-client/errors.ts';
import type {MissionFile, MissionText} from '../../../../daemon-client/records/mission.ts';
import {clockTime, count, printable} from '../../../../daemon-client/text.ts';
import type {Context} from '../api.ts';
import type {Family} from './family.ts';
import {ask, choose, read} from './panels.ts';
import {childRow} from './rows.ts';

const TRACE_LINES = 200;

/** What the operator does to a mission from inside pi. The model sees none of it. */
export class MissionCommands {
  readonly #family: Family;
  /** Edits that could not be saved. */
  readonly #drafts = new Map<MissionFile, {text: string; version: string}>();

  constructor(family: Family) {
    this.#family = family;
  }

  async switchMode(context: Context, isOn = !this.#family.isInMode): Promise<void> {
    const family = this.#family;
    await family.call(isOn ? 'agi.on' : 'agi.off', {by_user: true});
    await family.look(context);
    context.ui.notify(`Caco v${family.version}: AGI mode ${isOn ? 'enabled' : 'disabled'}`, 'info');
  }

  async showStatus({ui}: Context): Promise<void> {
    const {mission, folder, goal, plan, memory, notes, memories} = await this.#family.call('agi.status', {});
    const sizeOf = ({text}: MissionText) => (text.trim() ? count(text.trim().split('\n').length, 'line') : 'empty');
    const wait =
      mission?.wait && `It waits for ${mission.wait.reason}, next wake ${clockTime(mission.wait.next_wake_at)}`;
    const lines = [
      `AGI mode is ${mission?.status ?? 'off'}`,
      ...(wait ? [wait] : []),
      `goal.md: ${sizeOf(goal)}, plan.md: ${sizeOf(plan)}, memory/index.md: ${sizeOf(memory)}`,
      `${count(notes.length, 'note')} and ${count(memories.length, 'memory file')}, in ${folder}`,
    ];
    ui.notify(printable(lines.join('\n')), 'info');
  }

  async edit(context: Context, file: MissionFile): Promise<void> {
    const {[file]: stored, folder} = await this.#family.call('agi.status', {});
    if (stored.truncated) throw new Error(`The ${file} is too long to edit from here. It is in ${folder}.`);
    const {text: before, version} = this.#drafts.get(file) ?? stored;
    const text = await context.ui.editor(`The ${file} of this mission`, printable(before));
    this.#drafts.delete(file);
    if (text === undefined || text === printable(stored.text)) return;

    this.#drafts.set(file, {text, version});
    try {
      await this.#family.call('agi.edit', {file, text, version});
    } catch (error) {
      if (!isRefusal(error, 'mission_file_changed')) throw error;
      const answers = ['Keep mine as a draft', 'Replace it with mine'] as const;
      if ((await ask(context, `The ${file} has changed since you began.`, answers)) !== answers[1]) return;
      await this.#family.call('agi.edit', {file, text});
    }
    this.#drafts.delete(file);
    context.ui.notify(`Saved the ${file}`, 'info');
  }

  async inspectWorkers(context: Context): Promise<void> {
    const family = this.#family;
    const items = () =>
      family.children
        .filter(({delegation}) => delegation?.policy === 'agi')
        .toReversed()
        .map((worker) => ({...childRow(worker), key: worker.delegation?.label ?? ''}));
    if (items().length === 0) return context.ui.notify('No worker has been started', 'info');

    for (let item = await choose(context, 'Workers', items); item; item = await choose(context, 'Workers', items)) {
      const {key: name} = item;
      await read(context, `Worker ${name}`, () => this.#describe(name), {live: true});
    }
  }

  async #describe(name: string): Promise<string> {
    const [{state, reason, report}, {lines}] = await Promise.all([
      this.#family.call('agi.worker', {name}),
      this.#family.call('agi.trace', {name, limit: TRACE_LINES}),
    ]);
    const trace = lines.map(({seq, text}) => `${seq} ${text}`).join('\n');
    return [trace, ...(report ? [report] : []), `It is ${state}: ${reason}`].join('\n\n');
  }

  async stopRun(context: Context): Promise<void> {
    if (!this.#family.isInMode) throw new Error('AGI mode is off, so there is no run to stop.');
    const answers = context.isIdle() ? ['Yes', 'No'] : ['Yes', 'No', 'Only this turn'];
    const question = 'Interrupt the entire AGI run: this turn, its worker, its sleep and its wakes?';
    const answer = context.mode === 'tui' ? await ask(context, question, answers) : 'Yes';
    if (answer === undefined || answer === 'No') return;
    context.abort();
    if (answer !== 'Yes') return;
    await this.#family.call('agi.stop', {});
    await this.#family.look(context);
  }
}
