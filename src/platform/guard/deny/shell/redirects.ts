import type {Redirection} from 'unbash';
import {diskAt} from '../devices.ts';
import {lies} from '../protected-paths.ts';
import {Expander} from './expand.ts';
import {DOWNLOADED, FLEET_PID} from './marks.ts';
import type {Input, Shell} from './shell.ts';

const STANDARD_INPUT = /^(-|\/dev\/stdin|\/(dev|proc\/self)\/fd\/0)$/;
const STANDARD_OUTPUT = /^\/(dev\/stdout|(dev|proc\/self)\/fd\/1)$/;

/** Runs a command with its redirections, and gives what is left of its output. */
export function redirected(
  redirects: readonly Redirection[],
  shell: Shell,
  stdin: Input,
  act: (input: Input) => string,
): string {
  const expander = new Expander(shell, stdin);
  const outputs: {file: string; appends: boolean}[] = [];
  let input = stdin;
  const feed = (descriptor: number, text: Input) => {
    if (descriptor === 0) input = text;
    else if (text !== undefined) shell.files.set(`/dev/fd/${descriptor}`, text);
  };

  for (const redirect of redirects) {
    const {operator, descriptor} = redirect;
    const usual = operator.startsWith('<') ? 0 : 1;
    const number = descriptor?.type === 'FileDescriptor' ? descriptor.value : descriptor ? 10 : usual;
    if (redirect.type === 'HereDoc') feed(number, expander.hereDocument(redirect));
    else if (!redirect.target) continue;
    else if (redirect.type === 'HereString') feed(number, `${expander.text(redirect.target)}\n`);
    else {
      for (const target of expander.fields(redirect.target)) {
        const file = operator.endsWith('&') && /^\d+$/.test(target) ? `/dev/fd/${target}` : target;
        if (operator.includes('>') && diskAt(file, shell)) shell.refuse('writes to a disk');
        if (usual === 0) feed(number, readFile(file, shell, input));
        else if (number === 1 && !STANDARD_OUTPUT.test(file)) outputs.push({file, appends: operator.endsWith('>>')});
      }
    }
  }

  const output = act(input);
  for (const {file, appends} of outputs) writeFile(file, output, shell, appends);
  return outputs.length > 0 ? '' : output;
}

export function isStandardInput(file: string): boolean {
  return STANDARD_INPUT.test(file);
}

/** What is known of a file's content. The file system is not asked. */
export function readFile(file: string, shell: Shell, stdin: Input): Input {
  if (isStandardInput(file)) return stdin;
  if (file === '/dev/null') return '';
  if (/^\/dev\/(tcp|udp)\//.test(file)) return DOWNLOADED;
  const path = shell.path(file);
  const holdsPid =
    lies(path, shell.place.stateFolder) && !path.includes('/checkout/') && /(pid|lock|alive)$/.test(path);
  return shell.files.get(path) ?? (holdsPid ? FLEET_PID : undefined);
}

export function writeFile(file: string, text: string, shell: Shell, appends = false): void {
  if (file === '/dev/null') return;
  const path = shell.path(file);
  shell.files.set(path, shell.spendOn((appends ? (shell.files.get(path) ?? '') : '') + text));
}
