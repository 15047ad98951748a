import type {ImportFormat} from '../../../../../daemon-client/catalog/interchange.ts';
import {badInput, type Entry} from '../issue.ts';
import {readBeads} from './beads.ts';
import {readChecklist} from './checklist.ts';
import {looksLikeGitHub, readGitHub, readGitHubTable} from './github.ts';
import {readJsonRecords} from './json-records.ts';

const MOST_ISSUES = 50_000;
const JSON_START = /^\s*(\{|\[\s*[{\]])/;
const TABLE_START = /^\s*#?\d+\t/;

export interface Reading {
  format: ImportFormat;
  entries: Entry[];
  skipped: number;
}

export function readIssues(given: string, file = '', format?: ImportFormat): Reading {
  const text = given.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const reading = read(text, file, format ?? (/\.(md|markdown)$/i.test(file) ? 'markdown' : undefined));
  refuseTooMany(reading.entries);
  return reading;
}

function read(text: string, file: string, format: ImportFormat | undefined): Reading {
  const isJson = format === 'jsonl' || JSON_START.test(text) || (!format && /\.(nd)?jsonl?$/i.test(file));
  if (format !== 'markdown' && isJson) {
    const records = readJsonRecords(text);
    refuseTooMany(records);
    const isGitHub = format ? format === 'github' : records[0] && looksLikeGitHub(records[0]);
    return isGitHub
      ? {format: 'github', entries: readGitHub(records), skipped: 0}
      : {format: 'jsonl', ...readBeads(records)};
  }
  if (format === 'github' || (!format && (TABLE_START.test(text) || /\.tsv$/i.test(file)))) {
    return {format: 'github', entries: readGitHub(readGitHubTable(text)), skipped: 0};
  }

  const entries = readChecklist(text);
  if (entries.length > 0 || !text.trim()) return {format: 'markdown', entries, skipped: 0};
  const why = format ? 'has no item such as `- [ ] Title`' : 'is not JSONL, a checklist or what `gh issue list` prints';
  throw badInput(
    'the text',
    why,
    'If it is one of those, name it with --format jsonl, markdown or github, to see which line is wrong.',
  );
}

function refuseTooMany({length}: readonly unknown[]): void {
  if (length <= MOST_ISSUES) return;
  throw badInput('the text', `has ${length} issues, and the limit is ${MOST_ISSUES}`, 'Import it in parts.');
}
