import {hash} from 'node:crypto';
import {basename, dirname, join} from 'node:path';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {
  LONGEST_MISSION_TEXT,
  type MissionFile,
  type MissionStatus,
  type MissionText,
} from '../../../../daemon-client/records/mission.ts';
import {writeFile} from '../../../platform/files/write-file.ts';
import {inBrief} from '../../../platform/runtimes/reports.ts';
import {filesBelow, kindAt, makeFolder, readStart} from './safe-files.ts';

export const PATHS: Record<MissionFile, string> = {goal: 'goal.md', plan: 'plan.md', memory: 'memory/index.md'};

const MOST_LISTED = 1000;
const HEADING_BYTES = 4096;
const LONGEST_HEADING = 80;

export type MissionTexts = Pick<MissionStatus, MissionFile | 'notes' | 'memories'>;

/** No structure is asked of any file, so nothing here can fail. */
export function readTexts(folder: string): MissionTexts {
  return {
    goal: readText(folder, 'goal'),
    plan: readText(folder, 'plan'),
    memory: readText(folder, 'memory'),
    notes: listFiles(folder, 'notes'),
    memories: listFiles(folder, 'memory').filter(({file}) => file !== PATHS.memory),
  };
}

/** With a `version`, it refuses to overwrite what its caller has not seen. */
export function replaceText(folder: string, file: MissionFile, text: string, version: string | undefined): MissionText {
  const [path, current, wanted] = [PATHS[file], readText(folder, file), clean(text)];
  const isRepeat = current.text === wanted && !current.truncated;
  if (version !== undefined && version !== current.version && !isRepeat) {
    throw new Refusal('mission_file_changed', `${path} has changed since you read it`, {
      guidance: 'Read it again, and make your edit in the new text.',
      current,
    });
  }
  const unusable = (why: string, guidance: string) =>
    new Refusal('mission_file_unusable', `${path} ${why}`, {guidance});
  if (version !== undefined && current.truncated) {
    throw unusable('is longer than the 256 KiB that you have read', `Edit ${join(folder, path)} itself.`);
  }
  const parent = makeFolder(folder, dirname(path));
  if (!parent || kindAt(join(folder, path)) === 'folder') {
    throw unusable('cannot be written, since something else has its place', `Clear the way in ${folder}.`);
  }
  writeFile(join(parent, basename(path)), wanted, {flush: true});
  return readText(folder, file);
}

/** A Markdown heading, else the front matter's title, else the first line. */
export function headingOf(text: string): string {
  const [, frontMatter = '', body = text] = /^---\n([^]*?\n)---(?:\n|$)([^]*)/.exec(text) ?? [];
  const heading = /^#{1,6}[ \t]+(\S.*)/m.exec(body)?.[1];
  const title = /^(?:title|description|name):[ \t]*(\S.*)/m.exec(frontMatter)?.[1]?.replace(/^(["'])(.*)\1$/, '$2');
  return inBrief(heading ?? title ?? /\S.*/.exec(body)?.[0] ?? '', LONGEST_HEADING);
}

function readText(folder: string, file: MissionFile): MissionText {
  const {bytes, size} = readStart(folder, PATHS[file], LONGEST_MISSION_TEXT) ?? {bytes: Buffer.of(), size: 0};
  const version = hash('sha256', Buffer.concat([bytes, Buffer.from(String(size))])).slice(0, 16);
  return {text: decode(bytes), version, truncated: size > bytes.length};
}

function listFiles(folder: string, name: string): MissionStatus['notes'] {
  const files = filesBelow(join(folder, name), MOST_LISTED).files.map((file) => join(name, file));
  return files.sort().map((file) => {
    const start = decode(readStart(folder, file, HEADING_BYTES)?.bytes ?? Buffer.of());
    return {file, heading: start.includes('\0') ? '' : headingOf(start)};
  });
}

function decode(bytes: Buffer): string {
  return clean(bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8'));
}

function clean(text: string): string {
  return text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
}
