import {mkdir, mkdtemp, rm, writeFile} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import type {CliProvider} from '../config/llm-schema.ts';
import {rememberSecret} from '../guard/redact.ts';
import {findProgram} from '../process/find-program.ts';
import {runtimes} from '../runtimes/index.ts';
import {inheritedFrom} from '../runtimes/inherited.ts';
import type {Environment} from '../runtimes/runtime.ts';
import {askClaude} from './clis/claude.ts';
import {askCodex} from './clis/codex.ts';
import {askPi} from './clis/pi.ts';
import {runCli} from './clis/run-cli.ts';
import type {Errand} from './clis/errand.ts';
import {ModelError} from './model-error.ts';
import type {Question} from './question.ts';

const ASKERS: Record<CliProvider, (errand: Errand) => Promise<string>> = {
  claude: askClaude,
  codex: askCodex,
  pi: askPi,
};

/** A provider may repeat one of these in an error. */
const HOLDS_KEY = /_(API_KEY|O?AUTH_TOKEN)$/;

/** Resolves to the text of the reply of an agent CLI, which has no tools and runs in an empty folder. */
export async function askCli(cli: CliProvider, model: string | undefined, question: Question): Promise<string> {
  const {system, prompt, schema, signal} = question;
  const environment = environmentFor(question);
  const program = findProgram(cli, environment);
  if (!program) {
    const guidance = `Install it with \`${runtimes[cli].program?.install}\`, and log in.`;
    throw new ModelError('llm_not_configured', `${cli} is not on the PATH`, guidance);
  }

  const folder = await mkdtemp(join(tmpdir(), 'caco-model-'));
  try {
    const cwd = join(folder, 'empty');
    await mkdir(cwd);
    return await ASKERS[cli]({
      ...{system, prompt, schema, model, environment},
      run: (args, input = '', variables = {}) =>
        runCli(program, args, {cwd, environment: {...environment, ...variables}, input, signal}),
      file: (name, text) => writeFile(join(folder, name), text).then(() => join(folder, name)),
    });
  } finally {
    await rm(folder, {recursive: true, force: true});
  }
}

/** A client of the bare API sends no environment. */
function environmentFor({environment}: Question): Environment {
  const given = Object.entries(environment.PATH ? environment : {...process.env, ...environment});
  const defined = given.filter((entry): entry is [string, string] => entry[1] !== undefined);
  for (const [name, value] of defined) if (HOLDS_KEY.test(name)) rememberSecret(value);
  return inheritedFrom(Object.fromEntries(defined));
}
