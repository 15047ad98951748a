import {readFileSync} from 'node:fs';
import {json} from 'node:stream/consumers';
import {messageOf} from '../../../daemon-client/errors.ts';
import {runHook} from '../../platform/process/run-hook.ts';
import {gateHooks, type GatedCli, type GateEvent} from '../../platform/runtimes/traits/gate.ts';
import type {Traits} from '../../platform/runtimes/traits/traits.ts';
import {hookEnvironment, matches, objectionOf} from './hooks.ts';
import {whyNot} from './judge-tool.ts';
import {toolCalls, type Payload} from './tool-calls.ts';

/** Every CLI takes this exit status for a refusal, so a gate that breaks lets nothing through. */
const REFUSED = 2;

/** `caco hook EVENT CLI FILE`: enforces the traits in the file. It never calls the daemon. */
export async function entry(args: readonly string[]): Promise<void> {
  const [event, cli, file] = args as [GateEvent, GatedCli, string];
  try {
    const traits = JSON.parse(readFileSync(file, 'utf8')) as Traits;
    if (event === 'on_start') return await start(cli, traits);

    const payload = (await json(process.stdin)) as Payload;
    const answer = await (event === 'before_tool' ? beforeTool : afterTool)(toolCalls(payload), cli, traits);
    if (answer) console.log(JSON.stringify({hookSpecificOutput: {hookEventName: payload.hook_event_name, ...answer}}));
  } catch (error) {
    console.error(`The agent's profile could not be applied: ${messageOf(error)}`);
    process.exitCode = REFUSED;
  }
}

async function start(cli: GatedCli, traits: Traits): Promise<void> {
  const [cwd, source] = [process.cwd(), 'startup'];
  const payload = {hook_event_name: 'SessionStart', cwd, source};
  for (const hook of gateHooks('on_start', cli, traits).filter((each) => matches(each, source))) {
    const {exitCode, failure} = await runHook(hook, {cwd, environment: hookEnvironment(), payload, showsOutput: true});
    if (!failure || hook.isClaudes) continue;
    console.error(`The on_start hook ${failure}.`);
    process.exitCode = exitCode ?? 1;
    return;
  }
}

async function beforeTool(calls: readonly Payload[], cli: GatedCli, traits: Traits) {
  let reason = calls.map((call) => whyNot(call, cli, traits)).find(Boolean);
  for (const call of calls) {
    for (const hook of gateHooks('before_tool', cli, traits)) reason ??= await objectionOf(hook, call);
  }
  return reason && {permissionDecision: 'deny', permissionDecisionReason: reason};
}

async function afterTool(calls: readonly Payload[], cli: GatedCli, traits: Traits) {
  const objections: (string | undefined)[] = [];
  for (const call of calls) {
    for (const hook of gateHooks('after_tool', cli, traits)) objections.push(await objectionOf(hook, call));
  }
  const text = objections.filter(Boolean).join('\n\n');
  return text && {additionalContext: text};
}
