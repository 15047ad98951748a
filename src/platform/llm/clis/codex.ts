import * as z from 'zod';
import {override} from '../../runtimes/codex/toml.ts';
import {withoutTools} from './codex-tools.ts';
import {cliFailure, lastEvent, type Errand} from './errand.ts';

const FLAGS = ['--json', '--ephemeral', '--skip-git-repo-check', '--ignore-rules', '--sandbox=read-only'];

const SETTINGS = [
  'approval_policy="never"',
  'notify=[]',
  'developer_instructions=""',
  'project_doc_max_bytes=0',
  'skills.include_instructions=false',
  'include_environment_context=false',
  'include_permissions_instructions=false',
].flatMap((setting) => ['-c', setting]);

const ending = z.union([
  z.object({type: z.literal('turn.completed')}),
  z.object({type: z.literal('turn.failed'), error: z.object({message: z.string()})}),
]);
const reply = z.object({
  type: z.literal('item.completed'),
  item: z.object({type: z.literal('agent_message'), text: z.string()}),
});

export async function askCodex(errand: Errand): Promise<string> {
  const {system, prompt, schema, model, run, file} = errand;
  const args = [
    ...['exec', ...FLAGS, ...SETTINGS, ...(await withoutTools(errand))],
    ...override('model_instructions_file', await file('system.md', system)),
    `--output-schema=${await file('schema.json', JSON.stringify(schema))}`,
    ...(model ? [`--model=${model}`] : []),
  ];
  const {stdout, complaint} = await run([...args, '-'], prompt);

  const end = lastEvent(stdout, ending);
  if (end?.type !== 'turn.completed') throw cliFailure('codex', end?.error.message ?? complaint);
  return lastEvent(stdout, reply)?.item.text ?? '';
}
