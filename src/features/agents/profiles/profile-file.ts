import {basename} from 'node:path';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {checkYaml, type Checked} from '../../../platform/config/yaml-document.ts';
import {isKnownTool, readRule} from '../../../platform/runtimes/traits/tool-names.ts';
import {frontmatterSchema, SWITCHED_OFF, schemaIgnoring, type Frontmatter} from './frontmatter-schema.ts';
import {asYaml, takeDescription, withoutRepeats} from './frontmatter-text.ts';

export const MAX_PROMPT_BYTES = 64 * 1024;
const OPENING = /^\s*---[ \t]*\n/;
const FRONTMATTER = /^(\s*)---[ \t]*\n(.*?)^---[ \t]*$(.*)/ms;

/** Other tools read these files too, so an unknown key at the top is theirs, unless it is nearly one of Caco's. */
const UNKNOWN_AT_TOP = /^:\d+: (?!(hooks|heartbeat|reintegration|models)[.[])/;
const NEARLY_KNOWN =
  /^:\d+: \W*(hook|tool|(dis)?allow(ed)?.?tools?|mcp.*|mixin|permission|sand.?box.*|(on|before|after).+)\W*:/i;

/** Other tools have their own values for these keys, and to pass one over lifts no limit. */
const DISPENSABLE = /^(models|thinking|effort|mcpServers|hooks\.(on_\w+|after_tool|(?!PreToolUse)[A-Z]\w+))$/;
/** Claude Code passes over a bad value of these too, so its agent files may have one. */
const DISPENSABLE_FOR_CLAUDE = /^(type|model|permissions|permissionMode)$/;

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
  const {value, errors, warnings} = checkFrontmatter(rest, file);
  if (!value) throw invalidProfile(errors.join('\n'));
  const switchedOff = (value.tools ?? []).flatMap((rule) => (rule.startsWith(SWITCHED_OFF) ? rule.slice(1) : []));
  return {
    ...value,
    tools: value.tools?.filter((rule) => !rule.startsWith(SWITCHED_OFF)),
    disallowedTools: [...value.disallowedTools, ...switchedOff],
    ...{name: profileName(text, file), description, prompt: body.trim(), source: file},
    // Claude Code's agent files say `inherit` for "the session's own model".
    model: value.model?.toLowerCase() === 'inherit' ? undefined : value.model,
    warnings: [...warnings, ...unknownTools(text, file, value), ...(frontmatter ? [] : fenced(body, file))],
  };
}

function checkFrontmatter(written: string, file: string): Checked<Frontmatter> {
  const schema = frontmatterSchema();
  const spelling = (key: string) => key.toLowerCase().replace(/[-_]/g, '');
  const known = Object.keys(schema.shape).map(spelling);
  const once = isClaudeAgentFile(file) ? withoutRepeats(written) : written;
  const yaml = asYaml(once, (key) => known.includes(spelling(key)) || NEARLY_KNOWN.test(`:1: ${key}:`));
  const first = checkYaml(schema, yaml, file);

  const keyOf = (error: string) => /^:\d+: (hooks\.\w+|\w+)/.exec(error.slice(file.length))?.[1] ?? '';
  const isDispensable = (key: string) =>
    DISPENSABLE.test(key) || (isClaudeAgentFile(file) && DISPENSABLE_FOR_CLAUDE.test(key));
  const minor = first.errors.filter((error) => isDispensable(keyOf(error)));
  const checked = minor.length > 0 ? checkYaml(schemaIgnoring(minor.map(keyOf)), yaml, file) : first;

  const matters = (finding: string) => !UNKNOWN_AT_TOP.test(finding) || NEARLY_KNOWN.test(finding);
  const warnings = checked.warnings.filter((warning) => matters(warning.slice(file.length)));
  return {...checked, warnings: [...minor.map((error) => `${error}, so ${keyOf(error)} is ignored`), ...warnings]};
}

/** A profile that was pasted with its code fence would be all prompt, and have no limits. */
function fenced(body: string, file: string): string[] {
  return /^\s*```.*\n---/.test(body) ? [`${file}:1: the frontmatter is in a code fence, so it is ignored`] : [];
}

/** A misspelt name refuses nothing. It may also be the tool of an extension, so it is no error. */
function unknownTools(text: string, file: string, {disallowedTools}: Frontmatter): string[] {
  const names = disallowedTools.map((rule) => readRule(rule).tool).filter((tool) => !isKnownTool(tool));
  const place = `${file}:${lineOfKey(text, 'disallowed')}: disallowedTools`;
  return names.length > 0 ? [`${place}: Caco knows no tool named ${names.join(', ')}`] : [];
}

/** The frontmatter keeps its place in the file, so that errors name the right line. */
function split(text: string): {frontmatter: string; body: string} {
  const clean = text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const match = OPENING.test(clean) ? FRONTMATTER.exec(clean) : null;
  if (!match) return {frontmatter: '', body: clean};
  // Text from a web page has no-break spaces, which are not spaces to YAML.
  return {frontmatter: `${match[1]}\n${match[2]}`.replaceAll('\u00a0', ' '), body: match[3] ?? ''};
}
