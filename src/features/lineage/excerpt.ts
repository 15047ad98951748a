import {printable} from '../../../daemon-client/text.ts';
import {redactKeys} from '../../platform/guard/redact-keys.ts';
import type {Environment} from '../../platform/runtimes/runtime.ts';

const SECRET_NAME = /key|token|secret|passw|credential/i;
const SHORTEST_SECRET = 6;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[^]*?(?:-----END [A-Z ]*-----|$)/g;
/** A text is redacted before it is cut, since half a key is not known for one. This much more is looked at. */
const MARGIN = 8192;

/** Gives the start of a text, at most so many characters, without secrets or controls. */
export type Excerpter = (text: string, most: number) => string;

/** Besides what looks like a key, it hides the values of the agent's own secret variables. */
export function excerpter(environment: Environment): Excerpter {
  const secrets = Object.entries(environment)
    .filter(([name, value]) => SECRET_NAME.test(name) && value.length >= SHORTEST_SECRET)
    .map(([, value]) => value)
    .sort((one, other) => other.length - one.length);

  return (text, most) => {
    const isCut = text.length > most + MARGIN;
    let start = secrets.reduce((rest, secret) => rest.replaceAll(secret, '***'), text).slice(0, most + MARGIN);
    if (isCut) start = start.slice(0, Math.max(0, start.lastIndexOf(' '), start.lastIndexOf('\n')));
    const safe = printable(redactKeys(start.replace(PRIVATE_KEY, '***')));
    return isCut || safe.length > most ? `${safe.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…` : safe;
  };
}
