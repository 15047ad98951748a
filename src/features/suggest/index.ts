import {join} from 'node:path';
import type {SuggestSummary} from '../../../daemon-client/records/suggestion.ts';
import {standingOf} from '../../../daemon-client/suggestion-text.ts';
import {writeJson} from '../../platform/files/write-file.ts';
import type {AgentsFeature} from '../agents/index.ts';
import type {BoardFeature} from '../board/index.ts';
import type {CheckoutsFeature} from '../checkouts/index.ts';
import type {Feature, Foundation} from '../feature.ts';
import type {LandingFeature} from '../landing/index.ts';
import type {MessagesFeature} from '../messages/index.ts';
import {backstop} from './backstop.ts';
import type {Below} from './below.ts';
import {describer} from './describe.ts';
import {Exchange} from './exchange.ts';
import {generate, modelAlias, showContext} from './generate.ts';
import {draftOfText} from './items/draft.ts';
import {subjectOf} from './items/subject.ts';
import {runHandlers} from './runs/handlers.ts';
import {setFolder} from './runs/run-files.ts';
import {RunLogs} from './runs/run-logs.ts';
import {RunTable} from './runs/run-table.ts';
import {Runner} from './runs/runner.ts';
import {Sets} from './sets.ts';

export interface SuggestFeature extends Feature {
  exchange: Exchange;
}

export function suggestFeature(
  foundation: Foundation,
  {projects, checkouts}: CheckoutsFeature,
  {agents, directory, hosts, downSteps, fleetPids}: AgentsFeature,
  {choices, mailbox}: MessagesFeature,
  landing: LandingFeature,
  {beads, records}: BoardFeature,
): SuggestFeature {
  const {stateFolder, store, feed, config, log, publish} = foundation;
  const below: Below = {
    ...foundation,
    ...{projects, checkouts, agents, directory, fleetPids, choices, mailbox, beads, records},
    ...{landings: landing.landings, landingSnapshot: () => landing.snapshot()},
  };
  const tmux = hosts.of({host: 'tmux', host_server: null});
  const sets = new Sets(store, feed);
  const runs = new RunTable(store, feed);
  const logs = new RunLogs(stateFolder, tmux, log);
  const runner = new Runner({stateFolder, config, log, tmux, runs, logs});
  const whyDenied = backstop(below);
  const describe = describer(sets, runs, whyDenied, below);

  let summary: SuggestSummary | undefined;
  function summarize(changedAt: string | null): SuggestSummary {
    const [newest] = sets.newest(1).map(describe.set);
    const open = newest?.suggestions.filter((item) => standingOf(item) === 'ready').length ?? 0;
    return {set_uuid: newest?.uuid ?? null, open, model: modelAlias(config.current), changed_at: changedAt};
  }

  function announce(): void {
    summary = summarize(new Date().toISOString());
    publish({suggest: summary});
  }

  /** The file is for people to read, and the store is the truth. */
  function writeSetFile(id: string): void {
    try {
      writeJson(join(setFolder(stateFolder, id), 'set.json'), describe.set(sets.find(id)));
    } catch (err) {
      log.warn({err, set: id}, 'set.json could not be written');
    }
  }

  sets.on('changed', writeSetFile).on('changed', announce);
  runs.on('changed', writeSetFile).on('changed', announce);
  config.on('reloaded', announce);
  downSteps.push(async () => {
    await Promise.all(runs.live().map((run) => runner.advance(run)));
    await Promise.all(runs.live().map((run) => runner.cancel(run, 'by `caco down`')));
  });

  return {
    exchange: new Exchange({stateFolder, store, sets, runs}),
    start() {
      runner.watch();
      for (const {id} of sets.newest(1)) writeSetFile(id);
      return Promise.resolve();
    },
    snapshot: () => ({suggest: (summary ??= summarize(null))}),
    handlers: {
      ...runHandlers({stateFolder, feed, tmux, sets, runs, logs, runner, whyDenied, describe}),
      'suggest.generate': async (request, {hungUp}) => describe.set(await generate(request, hungUp, sets, below)),
      'suggest.context': (request) => showContext(request, below),
      'suggest.list': ({limit}) => sets.newest(limit).map(describe.set),
      'suggest.show': ({set}) => describe.set(sets.find(set)),

      'suggest.dismiss'(input) {
        const {set, item} = sets.findItem(input);
        return describe.item(sets.dismiss(item, !input.undo), set);
      },

      'suggest.edit'(input) {
        const {set, item} = sets.findItem(input);
        const draft = draftOfText(input.script, item);
        return describe.item(sets.addEdited(item, {...draft, subject: subjectOf(draft.command, [], below)}), set);
      },

      'suggest.check'({script, cwd}) {
        const reason = whyDenied(script.replace(/^\ufeff/, '').replaceAll('\r\n', '\n'), cwd) ?? null;
        return {denied: reason !== null, reason};
      },
    },
  };
}
