import type {OperationName, Output} from '../../../daemon-client/catalog/index.ts';
import type {Diff} from '../../../daemon-client/records/diff.ts';
import {printable, printableWithColor} from '../../../daemon-client/text.ts';
import {agentPrinters, pipePatch} from './agents.ts';
import {beadPrinters} from './beads.ts';
import {comparePrinters} from './compare.ts';
import {decisionPointPrinters} from './decision-points.ts';
import {gitPrinters} from './git.ts';
import {conversationPrinters} from './conversation.ts';
import {healthPrinters} from './health.ts';
import {historyPrinters} from './history.ts';
import {landingPrinters} from './landing.ts';
import {messagePrinters} from './messages.ts';
import {persistencePrinters} from './persistence.ts';
import {profilePrinters} from './profiles.ts';
import {rolePrinters} from './roles.ts';
import {standPrinters} from './stand.ts';
import {suggestPrinters} from './suggest.ts';
import {systemPrinters} from './system.ts';
import {teamPrinters} from './team.ts';
import {upkeepPrinters} from './upkeep.ts';

export type Printers = {[Name in OperationName]?: (output: Output<Name>) => string | Promise<string>};

const printers: Printers = {
  ...agentPrinters,
  ...beadPrinters,
  ...rolePrinters,
  ...decisionPointPrinters,
  ...gitPrinters,
  ...healthPrinters,
  ...historyPrinters,
  ...messagePrinters,
  ...conversationPrinters,
  ...landingPrinters,
  ...comparePrinters,
  ...standPrinters,
  ...suggestPrinters,
  ...systemPrinters,
  ...teamPrinters,
  ...persistencePrinters,
  ...profilePrinters,
  ...upkeepPrinters,
};

export async function printResult(name: OperationName, output: unknown, json: boolean): Promise<void> {
  if (json) return console.log(toJson({ok: true, data: output}));

  if (name.endsWith('.diff') && !process.stdout.isTTY && pipePatch(output as Diff)) return;

  const printer = printers[name] as ((output: unknown) => string | Promise<string>) | undefined;
  const text = await printer?.(output);
  if (text) console.log(forDisplay(name, text));
}

/** JSON leaves C1 controls and the marks that reorder text as they are, and a terminal would obey them. */
export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (character) =>
    printable(character) === character ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function forDisplay(name: OperationName, text: string): string {
  return ['agent.logs', 'landing.log', 'stand.log', 'suggest.logs', 'driven-log'].includes(name)
    ? printableWithColor(text)
    : printable(text);
}
