import type {OperationName, Output} from '../../../daemon-client/catalog/index.ts';
import type {Diff} from '../../../daemon-client/records/diff.ts';
import {printable, printableWithColor} from '../../../daemon-client/text.ts';
import {agentPrinters, pipePatch} from './agents.ts';
import {beadPrinters} from './beads.ts';
import {clusterPrinters} from './cluster.ts';
import {computePrinters} from './compute.ts';
import {comparePrinters} from './compare.ts';
import {decisionPointPrinters} from './decision-points.ts';
import {gitPrinters} from './git.ts';
import {conversationPrinters} from './conversation.ts';
import {healthPrinters} from './health.ts';
import {herdPrinters} from './herd.ts';
import {historyPrinters} from './history.ts';
import {interchangePrinters} from './interchange.ts';
import {toJson} from './json.ts';
import {landingPrinters} from './landing.ts';
import {messagePrinters} from './messages.ts';
import {missionPrinters} from './mission.ts';
import {persistencePrinters} from './persistence.ts';
import {profilePrinters} from './profiles.ts';
import {rolePrinters} from './roles.ts';
import {standPrinters} from './stand.ts';
import {suggestPrinters} from './suggest.ts';
import {systemPrinters} from './system.ts';
import {teamPrinters} from './team.ts';
import {upkeepPrinters} from './upkeep.ts';
import {workerPrinters} from './workers.ts';

export type Printers = {[Name in OperationName]?: (output: Output<Name>) => string | Promise<string>};

const COLORED: readonly OperationName[] = [
  'agent.logs',
  'landing.log',
  'compare.log',
  'stand.log',
  'suggest.logs',
  'driven-log',
];

const printers: Printers = {
  ...agentPrinters,
  ...beadPrinters,
  ...interchangePrinters,
  ...rolePrinters,
  ...decisionPointPrinters,
  ...gitPrinters,
  ...healthPrinters,
  ...herdPrinters,
  ...historyPrinters,
  ...messagePrinters,
  ...missionPrinters,
  ...conversationPrinters,
  ...landingPrinters,
  ...clusterPrinters,
  ...computePrinters,
  ...comparePrinters,
  ...standPrinters,
  ...suggestPrinters,
  ...systemPrinters,
  ...teamPrinters,
  ...persistencePrinters,
  ...profilePrinters,
  ...upkeepPrinters,
  ...workerPrinters,
};

export async function printResult(name: OperationName, output: unknown, json: boolean): Promise<void> {
  if (json) return console.log(toJson({ok: true, data: output}));

  if (name.endsWith('.diff') && !process.stdout.isTTY && pipePatch(output as Diff)) return;

  const printer = printers[name] as ((output: unknown) => string | Promise<string>) | undefined;
  const text = await printer?.(output);
  if (text) console.log(COLORED.includes(name) ? printableWithColor(text) : printable(text));
}
