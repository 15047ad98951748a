import type {AgentsFeature} from '../agents/index.ts';
import type {Feature, Foundation} from '../feature.ts';
import {diagnoseAgent, diagnoseScreen} from './diagnose.ts';
import {ForkWatch} from './fork-watch.ts';
import {dayOf, Ledger} from './ledger.ts';
import {meter, type Meter} from './meter.ts';
import {Rounds} from './rounds.ts';
import {Watcher} from './watcher.ts';

export interface ActivityFeature extends Feature {
  watcher: Watcher;
  ledger: Ledger;
  readMeterNow: Meter['now'];
}

export function activityFeature(foundation: Foundation, below: AgentsFeature): ActivityFeature {
  const {stateFolder, store, config, log, publish} = foundation;
  const {agents, forks, directory, hosts, monitor, reports, announce} = below;
  const watcher = new Watcher({stateFolder, config, agents, hosts});
  const rounds = new Rounds({log, agents, hosts, watcher});
  const ledger = new Ledger(store, config);
  const {soon: readMeter, now: readMeterNow} = meter(agents, ledger, log);

  reports.on('report', (id, report) => watcher.hear(id, report));
  monitor.on('surveyed', rounds.make);
  monitor.on('surveyed', new ForkWatch({config, log, agents, forks, hosts, ledger}).visit);
  config.on('reloaded', rounds.forget);
  agents.on('changed', readMeter);
  directory.additions.push(({id}) => ledger.spendingOf(id));

  let day = dayOf(new Date());
  function publishToday(): void {
    day = dayOf(new Date());
    publish({usage_today: ledger.today()});
  }
  ledger.on('changed', announce).on('changed', publishToday);
  monitor.on('surveyed', () => day !== dayOf(new Date()) && publishToday());
  for (const {id} of agents.unfinished()) readMeter(id);

  return {
    watcher,
    ledger,
    readMeterNow,
    snapshot: () => ({usage_today: ledger.today()}),
    handlers: {
      async 'agent.diagnose'(input, {caller}) {
        const isSaved = input.screen_text !== undefined || input.type !== undefined;
        const id = isSaved ? undefined : await directory.findOrCaller(input, caller);
        return id === undefined ? diagnoseScreen(input, config.current) : diagnoseAgent(id, agents, watcher);
      },

      async cost({days, project}, {caller}) {
        return ledger.report(days, project && (await directory.chooseProject({project}, caller)));
      },
    },
  };
}
