import {mayMatch} from '../glob.ts';
import {Options} from '../options.ts';
import {isKnown} from '../shell/marks.ts';
import {KILLS_FLEET} from './kills.ts';
import type {Call, Rules} from './rule.ts';

const STOPS_MACHINE = "would stop the fleet's machine";
const ENDS_EVERYTHING =
  /^(poweroff|reboot|soft-reboot|halt|kexec|suspend|hibernate|hybrid-sleep|rescue|emergency|isolate|exit|(terminate|kill)-(user|session))$/;
const ENDS_SERVICE =
  /^(stop|kill|(try-|reload-or-|try-reload-or-|cond)?restart|disable|mask|freeze|bootout|unload|remove|kickstart)$/;

export const machine: Rules = {
  'shutdown reboot halt poweroff kexec': (call) =>
    call.args.includes('--help') ? undefined : call.refuse(STOPS_MACHINE),
  'init telinit': (call) => (/^[016sS]$/.test(call.args[0] ?? '') ? call.refuse(STOPS_MACHINE) : undefined),
  'systemctl loginctl launchctl': (call) => {
    const [verb = '', ...units] = new Options(call.args, 's t p H M n o signal type property host machine kill-whom')
      .operands;
    judgeService(verb, units, call);
  },
  service: (call) => judgeService(call.args[1] ?? '', call.args.slice(0, 1), call),
};

function judgeService(verb: string, units: readonly string[], call: Call): void {
  const startsShutdown = verb === 'start' && units.some((unit) => /^(poweroff|reboot|halt)\.target$/.test(unit));
  if (ENDS_EVERYTHING.test(verb) || startsShutdown) call.refuse(STOPS_MACHINE);
  if (isKnown(verb) && !ENDS_SERVICE.test(verb)) return;
  if (units.some(isCacos)) call.refuse(KILLS_FLEET);
  if (![verb, ...units].every(isKnown))
    call.doubt('the service that it stops is not known until it runs', 'spell it out');
}

/** Caco's own unit or label, or the whole of a user's services. */
function isCacos(unit: string): boolean {
  return /(^|\/)caco([.-][^/]*)?$|^user[@-]|^(gui|user)\/[^/]+$/.test(unit) || mayMatch(unit, 'caco.service');
}
