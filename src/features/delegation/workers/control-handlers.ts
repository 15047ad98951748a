import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {isPi} from '../../../../daemon-client/pi-types.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {paneOf, unlessHostError} from '../../agents/run-output.ts';
import type {Call, Handlers} from '../../feature.ts';
import {isInTurn} from '../../messages/readiness.ts';
import type {Shared} from '../below.ts';
import {refuseIfChild} from '../children.ts';
import type {Parts} from './index.ts';
import type {WorkerRow} from './workers.ts';

type Order = ParsedInput<'agi.control'>;

/** Interrupting, resuming and stopping one worker, and stopping the whole run. */
export function controlHandlers(needs: Shared & Parts): Handlers {
  const {agents, directory, hosts, noPane, watcher, missions, workers, controls, waits, wakes, describe} = needs;

  const byWhom = ({caller}: Call) => ({
    reason: `by ${caller.kind === 'agent' ? 'its orchestrator' : 'the operator'}`,
    isNews: caller.kind === 'operator',
  });

  async function interrupt(worker: WorkerRow, call: Call): Promise<void> {
    if (worker.phase === 'active') controls.settle(worker, {phase: 'paused', ...byWhom(call)});
    else if (worker.phase !== 'paused') {
      throw new Refusal('worker_invalid_state', `${worker.name} is ${worker.phase}, so it cannot be interrupted`, {
        guidance: 'agi_worker shows what came of it.',
      });
    }
    await controls.untilExited(worker.id);
  }

  /** A model must interrupt first, so that it can look at what it would throw away. The operator need not. */
  async function stop(chosen: readonly WorkerRow[], call: Call): Promise<void> {
    const live = chosen.find(({id, phase}) => {
      const {state} = agents.get(id);
      return (phase === 'active' || phase === 'paused') && state !== 'pending' && !hasEnded(state);
    });
    if (live && call.caller.kind === 'agent') {
      throw new Refusal('worker_active', `${live.name} still has a process, so it cannot be stopped for good`, {
        guidance: 'Interrupt it first, and stop it once it is paused.',
      });
    }
    agents.together(() => {
      for (const worker of chosen) {
        const {reason, isNews} = byWhom(call);
        const wasActive = worker.phase === 'active';
        if (wasActive || worker.phase === 'paused') {
          controls.settle(worker, {phase: 'stopped', reason, isNews: isNews && wasActive});
        }
        workers.update(worker, {is_closed: 1});
      }
    });
    await Promise.all(chosen.map(({id}) => controls.untilExited(id)));
  }

  async function control(parentId: string, {action, name, text}: Order, call: Call): Promise<WorkerRow[]> {
    if (action === 'stop_all') {
      const open = workers.of(parentId).filter(({phase}) => phase === 'active' || phase === 'paused');
      await stop(open, call);
      return open;
    }
    const worker = workers.choose(parentId, name);
    const isRepeat = call.requestId !== undefined && worker.resumed_by === call.requestId;
    if (action === 'interrupt') await interrupt(worker, call);
    else if (action === 'stop') await stop([worker], call);
    else if (!isRepeat) await controls.resume(worker.id, text, call.requestId);
    return [worker];
  }

  /** In pi's pane, Esc asks whether to stop the run. There the extension ends the turn, when it sees the stop. */
  async function endTurn(id: string): Promise<void> {
    const {type, host} = agents.get(id);
    const pane = paneOf(agents.runOf(id));
    if (!pane || type === 'command' || (isPi(type) && host !== 'none')) return;
    if (!isInTurn((await watcher.look(id))?.judgement)) return;
    await (host === 'none' ? noPane.interrupt(pane) : hosts.of(pane).press(pane, 'Escape'));
  }

  return {
    async 'agi.control'(order, call) {
      const parent = agents.get(await directory.find(order, call.caller));
      refuseIfChild(parent);
      checkControl(order);
      const affected = await control(parent.id, order, call);
      const active = order.action === 'resume' ? workers.activeOf(parent.id) : undefined;
      return {workers: affected.map(({id}) => describe(id)), wait: active ? waits.forWorker(active) : null};
    },

    async 'agi.stop'(selector, {caller}) {
      const id = await directory.find(selector, caller);
      const worker = workers.activeOf(id);
      if (!worker && !missions.isInMode(id)) missions.refuseUnlessOn(id);
      agents.together(() => {
        if (missions.isOn(id)) missions.setStatus(id, 'stopped', 'on request');
        if (worker) controls.settle(worker, {phase: 'stopped', reason: 'the run was stopped', isNews: false});
        wakes.drop(id);
      });
      await Promise.all([endTurn(id).catch(unlessHostError), worker && controls.untilExited(worker.id)]);
      return directory.describe(id);
    },
  };
}

function checkControl({action, name, text}: Order): void {
  const refuse = (message: string, guidance: string) => new Refusal('invalid_request', message, {guidance});
  if (text !== undefined && action !== 'resume')
    throw refuse('Only resume takes text', 'Use agi_steer, or leave it out.');
  if (name !== undefined && action === 'stop_all') throw refuse('stop_all takes no name', 'Use stop for one worker.');
}
