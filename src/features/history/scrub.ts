import {printable} from '../../../daemon-client/text.ts';
import {redactUrls} from '../../platform/guard/redact.ts';

const HIDDEN = '***';
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s*(?:Proc-Type|DEK-Info): \S+)*[^-]*/g;
const PREFIXED = /\b(?:(?:sk|rk|gsk|xai|hf|gh[opsu]|github_pat|xox[abp])[-_]|AIza|AKIA|eyJ)[\w.-]{16,}/g;
const LABELLED = /(\bbearer +|(?:key|token|secret|password)["']? ?[:=] ?["']?)([\w+/=.~-]{12,})/gi;

/** Makes an agent's text fit to be searched and shown. */
export type Scrub = (text: string) => string;

/** Unlike `redactKeys`, it leaves hashes, IDs and long names alone, since those are what people search for. */
export function scrubber(secrets: readonly string[]): Scrub {
  return (text) =>
    redactUrls(secrets.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), plain(text)))
      .replace(PRIVATE_KEY, HIDDEN)
      .replace(PREFIXED, HIDDEN)
      .replace(LABELLED, (whole, label: string, value: string) => (/\d/.test(value) ? label + HIDDEN : whole));
}

/** Colours go, so that they split no word. Any other control becomes a mark. */
function plain(text: string): string {
  return printable(text.replace(/\x1b\[[\d;:]*[mK]/g, ''));
}
