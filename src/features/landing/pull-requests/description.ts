import {oneLine} from '../../../../daemon-client/text.ts';
import type {Description} from '../../../platform/github/pulls.ts';
import {fullName, type Repository} from '../../../platform/github/repository.ts';
import {STATE_BRANCH} from '../publish/summaries.ts';

/** GitHub takes a title of 256 characters and a body of 65,536. */
const LONGEST_TITLE = 240;
const LONGEST_MESSAGE = 40_000;
const LONGEST_LINKS = 20_000;

export function describeCommit(message: string): Description {
  const [subject = '', ...rest] = message.trim().split('\n');
  const title = shorten(oneLine(subject), LONGEST_TITLE) || 'Work of an agent';
  return {title, body: shorten(rest.join('\n').trim(), LONGEST_MESSAGE)};
}

/** Adds a link to each summary. The state branch is in the repository that takes the pushes. */
export function withSummaries({title, body}: Description, summaries: readonly string[], head: Repository): Description {
  if (summaries.length === 0) return {title, body};

  const links = summaries.map((path) => {
    const address = `https://${fullName(head)}/blob/${STATE_BRANCH}/${path.split('/').map(encodeURIComponent).join('/')}`;
    return `- [${oneLine(path).replace(/[\\[\]<>`*_&]/g, '\\$&')}](<${address}>)`;
  });
  let length = 0;
  const shown = links.filter((link) => (length += link.length + 1) <= LONGEST_LINKS);
  if (shown.length < links.length) shown.push(`- and ${links.length - shown.length} more`);
  return {title, body: `${body}\n\nSummaries, on \`${STATE_BRANCH}\`:\n\n${shown.join('\n')}`.trimStart()};
}

function shorten(text: string, longest: number): string {
  const characters = [...text];
  return characters.length > longest ? `${characters.slice(0, longest - 1).join('')}…` : text;
}
