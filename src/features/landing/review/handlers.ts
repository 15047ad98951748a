import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {count} from '../../../../daemon-client/text.ts';
import {askGit, gitHead} from '../../../platform/git/git.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {Directory, Selector} from '../../agents/directory.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import {changeTo} from '../../checkouts/comparison.ts';
import {diffBase} from '../../checkouts/diff-base.ts';
import {changedFiles} from '../../checkouts/diff.ts';
import {versionAt} from '../../checkouts/seen-files.ts';
import type {Caller, Handlers} from '../../feature.ts';
import type {Mailbox} from '../../messages/mailbox.ts';
import {isBeyondReach} from '../../messages/readiness.ts';
import {reviewMessage, type Comments} from './comments.ts';

const MAX_FILE_BYTES = 32 * 1024 * 1024;
const MAX_MESSAGE_BYTES = 256 * 1024;
const QUOTE_LENGTH = 300;

interface Needs {
  agents: AgentTable;
  directory: Directory;
  checkouts: Checkouts;
  mailbox: Mailbox;
  comments: Comments;
}

export function reviewHandlers({agents, directory, checkouts, mailbox, comments}: Needs): Handlers {
  /** The agent, and its work as the caller has it on show or else as it is now. */
  async function workOf(input: Selector & {version?: string | undefined}, caller: Caller) {
    const agent = agents.get(await directory.find(input, caller));
    const version = input.version ?? (await checkouts.current(agent.checkout_id));
    const checkout = checkouts.get(agent.checkout_id);
    if (await askGit(['--git-dir', checkout.canonical, 'rev-parse', '--verify', `${version}^{tree}`])) {
      return {agent, checkout, version};
    }
    throw new Refusal('checkpoint_not_found', `There is no checkpoint ${version}`, {guidance: 'Read the diff again.'});
  }

  return {
    async 'review.seen'(input, {caller}) {
      const {checkout, version} = await workOf(input, caller);
      const changes = await changedFiles(checkout.canonical, await diffBase(checkout, version), version);
      // One turn may have changed a file that the whole work leaves as it was.
      const fileAt = async (path: string) =>
        input.version ? {path, object: await versionAt(checkout, version, path)} : changeTo(changes, path);
      const files = input.path.length > 0 ? await Promise.all(input.path.map(fileAt)) : changes;

      if (input.undo) checkouts.seen.unmark(checkout.id, files);
      else checkouts.seen.mark(checkout.id, files);
      if (!input.undo && input.path.length === 0) checkouts.noteLook(checkout.id, version);

      const marks = checkouts.seen.of(checkout.id);
      const pathsThatAre = (seen: boolean) =>
        changes.filter(({path, object}) => (marks.get(path) === object) === seen).map(({path}) => path);
      return {seen: pathsThatAre(true), unseen: pathsThatAre(false)};
    },

    async 'review.looked'(input, {caller}) {
      const {checkout, version} = await workOf(input, caller);
      checkouts.noteLook(checkout.id, version);
      return null;
    },

    async 'review.comment'(input, {caller}) {
      const {line, side, body} = input;
      const {agent, checkout, version} = await workOf(input, caller);
      const path = input.path.replace(/^\.\//, '');
      const source = side === 'new' || input.version ? version : await diffBase(checkout, version);
      const name = side === 'new' ? path : await formerName(checkout, source, path);
      return comments.add({
        agent_id: agent.id,
        path,
        line,
        side,
        body,
        quote: await quoteLine(checkout, source, name, input),
      });
    },

    'review.list': async (input, {caller}) => comments.waiting(await directory.find(input, caller)),
    'review.remove': ({comment}) => comments.remove(comment),

    async 'review.send'(input, {caller, requestId}) {
      const agent = agents.get(await directory.find(input, caller));
      // The daemon that sent them may have died before it could answer.
      const [earlier] = requestId ? mailbox.where('agent_id = ? AND request_id = ?', agent.id, requestId) : [];
      if (earlier) return mailbox.record(earlier);

      const waiting = comments.waiting(agent.id);
      if (waiting.length === 0 && !input.body) {
        throw new Refusal('comment_not_found', `No comment waits for ${agent.name}`, {guidance: 'Add one first.'});
      }
      if (isBeyondReach(agent)) {
        throw new Refusal('agent_invalid_state', `${agent.name} is ${agent.state}, so it cannot take a review`, {
          guidance: 'Resume it, then send again. The comments are kept.',
        });
      }
      const body = reviewMessage(waiting, input.body);
      if (Buffer.byteLength(body) > MAX_MESSAGE_BYTES) {
        throw new Refusal('invalid_request', 'The comments come to more than the limit of 256 KiB for a message', {
          guidance: 'Remove some of them.',
        });
      }
      return agents.together(() => {
        const message = mailbox.post(agent.id, {kind: 'review', sender: 'the operator', body, requestId});
        comments.noteSent(agent.id, message.id);
        return mailbox.record(message);
      });
    },
  };
}

/** A removed line of a renamed file is found under its old name. */
async function formerName({canonical, last_checkpoint: latest}: CheckoutRow, base: string, path: string) {
  const changes = await changedFiles(canonical, base, latest ?? base);
  return changes.find((change) => change.path === path)?.old_path ?? path;
}

async function quoteLine(
  {canonical}: CheckoutRow,
  version: string,
  path: string,
  {line}: ParsedInput<'review.comment'>,
) {
  const refuse = (message: string) =>
    new Refusal('file_not_found', message, {guidance: '`caco agent diff` shows the files and their lines.'});
  const file = `${version}:${path}`;
  if ((await askGit(['--git-dir', canonical, 'cat-file', '-t', file])) !== 'blob')
    throw refuse(`There is no file ${path}`);

  const {text} = await gitHead(['--git-dir', canonical, 'cat-file', 'blob', file], {}, MAX_FILE_BYTES);
  if (text.includes('\0')) return '(a binary file)';
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  const quote = lines[line - 1];
  if (quote === undefined) throw refuse(`${path} has ${count(lines.length, 'line')}, so there is no line ${line}`);
  return [...quote.slice(0, 2 * QUOTE_LENGTH)].slice(0, QUOTE_LENGTH).join('');
}
