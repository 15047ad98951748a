import {Options, splitPair} from '../options.ts';
import {FLEET_PID, isKnown} from '../shell/marks.ts';
import {KILLS_FLEET} from './kills.ts';
import type {Call, Rules} from './rule.ts';
import {runInNewShell} from './shells.ts';

const ENDS_FLEET = /^(down|restart|daemon (stop|restart))( |$)/;

export const fleet: Rules = {
  caco,
  herdr: (call) => {
    const [group, verb = '', , ...rest] = new Options(call.args, 'session', {inFront: true}).operands;
    if ((group === 'server' || group === 'session') && /^(stop|kill|delete|restart)$/.test(verb))
      call.refuse(KILLS_FLEET);
    if (group === 'pane' && verb === 'run') runInNewShell(rest.join(' '), call);
  },
};

function caco(call: Call): string | undefined {
  // The values of these may look like flags.
  const options = new Options(call.args, 'command hooks request-id body goal script prompt text');
  const words = options.operands.filter((word) => !word.startsWith('@'));
  const [group = '', verb = ''] = words;
  if (options.given.some(({name}, index) => (name === 'help' || name === 'h') && index === 0)) return undefined;
  if (ENDS_FLEET.test(`${group} ${verb}`)) call.refuse(KILLS_FLEET);
  if (!isKnown(group) || (group === 'daemon' && !isKnown(verb))) {
    call.doubt("Caco's subcommand is not known until it runs", 'spell it out');
  }

  const hooks = options.values('hooks').map((pair) => splitPair(pair)[1] ?? pair);
  for (const code of [...options.values('command'), ...hooks]) runInNewShell(code, {...call, stdin: undefined});
  if (group === 'completion') return '';
  return group === 'status' || group === 'daemon' ? FLEET_PID : undefined;
}
