import {basename} from 'node:path';
import {Options} from '../options.ts';
import {landmarkAt} from '../protected-paths.ts';
import type {Call, Rules} from './rule.ts';
import {runInNewShell} from './shells.ts';
import {runAfterAssignments} from './wrappers.ts';

const RAISES = 'raises privileges';

/** Where the operator has allowed one of these, what it runs is still judged. */
export const privileges: Rules = {
  'sudo sudo-rs sudoedit doas pkexec run0 gksu gksudo kdesu kdesudo pfexec dzdo pbrun': (call) => {
    call.refuse(RAISES);
    const options = new Options(call.args, 'u g h p r t C D R T U user group chdir', {inFront: true});
    if (options.operands.length === 0 && options.has('s i shell login')) return call.run(['sh']);
    return runAfterAssignments(options.operands, call);
  },
  'su runuser sg newgrp ksu': (call) => {
    call.refuse(RAISES);
    const options = new Options(call.args, 'c s u g command shell');
    const code = options.value('c command');
    if (code !== undefined) return runInNewShell(code, call);
    return call.run(options.has('u') ? options.operands : ['sh']);
  },
  'setcap setpriv capsh nsenter gosu su-exec visudo usermod gpasswd chpasswd': (call) => call.refuse(RAISES),
  machinectl: (call) =>
    call.args.some((word) => word === 'shell' || word === 'login') ? call.refuse(RAISES) : undefined,
  'chmod gchmod': (call) => {
    const [mode = ''] = new Options(call.args).operands;
    if (setsId(mode)) call.refuse(`${RAISES}: it sets the setuid or setgid bit`);
    return changeOwnership(call);
  },
  'chown chgrp': changeOwnership,
};

export function setsId(mode: string): boolean {
  if (/^[+=]?[0-7]+$/.test(mode)) return (parseInt(mode.replace(/^[+=]/, ''), 8) & 0o6000) !== 0;
  return /^[ugoa,+=rwxXst-]+$/.test(mode) && mode.split(/(?=[-+=,])/).some((change) => /^[+=].*s/.test(change));
}

function changeOwnership(call: Call): string {
  const options = new Options(call.args);
  for (const operand of options.has('R recursive') ? options.operands.slice(1) : []) {
    const path = call.shell.path(basename(operand) === '*' ? operand.slice(0, -1) || '.' : operand);
    const landmark = path.startsWith('/') && landmarkAt(path, call.shell);
    if (landmark) call.refuse(`changes who may use all of ${landmark}`);
  }
  return '';
}
