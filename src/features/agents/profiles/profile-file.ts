import {basename} from 'node:path';
import {parseDocument} from 'yaml';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import {checkYaml} from '../../../platform/config/yaml-document.ts';
import {frontmatterSchema, type Frontmatter} from './frontmatter-schema.ts';

export const MAX_PROMPT_BYTES = 64 * 1024;
const OPENING = /^\s*---[ \t]*\n/;
const FRONTMATTER = /^(\s*)---[ \t]*\n(.*?)^---[ \t]*$(.*)/ms;

const DESCRIPTION = /^description[ \t]*:.*(\n([ \t].*|$))*/im;
/** Generated files run on over lines of examples, with no indent, up to the next key that Claude Code knows. */
const LONG_DESCRIPTION =
  /^description[ \t]*:.*(\n(?!(name|tools|disallowedTools|model|color|permissionMode|mcpServers|hooks)[ \t]*:).*)*/im;

/** Other tools read these files too, so an unknown key at the top is theirs, unless it is nearly one of Caco's. */
const UNKNOWN_AT_TOP = /^:\d+: (?!(hooks|heartbeat|reintegration|models)[.[])/;
const NEARLY_KNOWN = /^:\d+: \W*(hook|tool|(dis)?allow(ed)?.?tools?|mcp.*|mixin|permission|(on|before|after).+)\W*:/i;

/** One file, as it was written. */
export interface ProfileFile extends Omit<Frontmatter, 'name'> {
  name: string;
  description: string;
  prompt: string;
  source: string;
  /** Each names the file and the line. */
  warnings: string[];
}

/** The name that a profile goes by, which can be read even if the rest has errors. */
export function profileName(text: string, file: string): string {
  const written = /^name[ \t]*:[ \t]*["']?([^\n"'#]+)/im.exec(split(text).frontmatter)?.[1]?.trim();
  return written || basename(file).replace(/\.md$/i, '');
}

export function lineOfKey(text: string, key: string): number {
  const lines = split(text).frontmatter.split('\n');
  return lines.findIndex((line) => line.toLowerCase().startsWith(key)) + 1;
}

export function isClaudeAgentFile(file: string): boolean {
  return /(^|\/)\.claude\/agents\//.test(file);
}

export function invalidProfile(message: string): Refusal {
  return new Refusal('profile_invalid', message, {guidance: 'Correct the profile.'});
}

/** Reads Markdown with optional YAML frontmatter. The text after the frontmatter is the prompt. */
export function parseProfile(text: string, file: string): ProfileFile {
  const {frontmatter, body} = split(text);
  if (text.includes('\0')) throw invalidProfile(`${file}:1: is not UTF-8 text; save it as UTF-8`);
  if (!frontmatter && OPENING.test(body)) {
    const line = body.slice(0, body.indexOf('---')).split('\n').length;
    throw invalidProfile(`${file}:${line}: the frontmatter has no closing --- line`);
  }
  if (Buffer.byteLength(body) > MAX_PROMPT_BYTES) {
    throw invalidProfile(`${file}: the prompt is longer than the limit of 64 KiB`);
  }

  const {description, rest} = takeDescription(frontmatter);
  const {value, errors, warnings} = checkYaml(frontmatterSchema(), rest, file);
  if (!value) throw invalidProfile(errors.join('\n'));
  const matters = (finding: string) => !UNKNOWN_AT_TOP.test(finding) || NEARLY_KNOWN.test(finding);
  return {
    ...value,
    ...{name: profileName(text, file), description, prompt: body.trim(), source: file},
    // Claude Code's agent files say `inherit` for "the session's own model".
    model: value.model?.toLowerCase() === 'inherit' ? undefined : value.model,
    warnings: warnings.filter((warning) => matters(warning.slice(file.length))),
  };
}

/** The frontmatter keeps its place in the file, so that errors name the right line. */
function split(text: string): {frontmatter: string; body: string} {
  const clean = text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const match = OPENING.test(clean) ? FRONTMATTER.exec(clean) : null;
  return match ? {frontmatter: `${match[1]}\n${match[2]}`, body: match[3] ?? ''} : {frontmatter: '', body: clean};
}

/** Claude Code accepts descriptions that are not YAML, such as ones with a colon, so the parser gets blank lines. */
function takeDescription(frontmatter: string): {description: string; rest: string} {
  const hasExamples = /^<example>/m.test(LONG_DESCRIPTION.exec(frontmatter)?.[0] ?? '');
  const pattern =
    hasExamples || /^description.*<example>(?!.*<\/example>)/im.test(frontmatter) ? LONG_DESCRIPTION : DESCRIPTION;
  const written = pattern.exec(frontmatter)?.[0].replace(/^[^:]*:/, '') ?? '';
  const document = parseDocument(`text:${written}`);
  const value = document.errors.length === 0 ? document.get('text') : undefined;
  return {
    description: oneLine((typeof value === 'string' ? value : written).replaceAll('\\n', ' ')),
    rest: frontmatter.replace(pattern, (lines) => lines.replace(/./g, '')),
  };
}
