import {setTimeout as delay} from 'node:timers/promises';
import type {Hosts} from '../../platform/hosts/hosts.ts';
import {isBorrowed} from '../../platform/hosts/terminal-host.ts';
import type {MessageRow} from './mailbox.ts';
import {envelope, type Delivery, type Route} from './route.ts';

/** Gemini CLI takes an Enter that closely follows a paste for part of it. */
const GEMINI_PAUSE_MS = 600;
/** Linux drops the rest of a longer line while a terminal gathers whole lines. macOS does so after 1,023 bytes. */
const LONGEST_LINE_BYTES = process.platform === 'linux' ? 4095 : 1023;
/** How long a program has to set its terminal up, before it counts as one that reads plain lines. */
const SET_UP_MS = {oneLine: 1000, more: 4000};
/** The end of a prompt, or the echo of an Enter in a raw terminal. */
const NOT_A_DRAFT = /(^|[>$#%❯›»│]|\^M)\s*$/u;
const SHELL_PROMPT = /[$#%]\s*$/;

const textBuffer = ({message}: Delivery) => `caco-${message.id}`;
const enterBuffer = ({message}: Delivery) => `caco-${message.id}-enter`;

/** The text and its Enter each wait in the terminal host, which forgets each in the step that pastes it. */
function staged(hosts: Hosts, textOf: (delivery: Delivery) => string) {
  return {
    async prepare(delivery) {
      await hosts.of(delivery.agent).stage(enterBuffer(delivery), '\r');
      await hosts.of(delivery.agent).stage(textBuffer(delivery), textOf(delivery));
    },
    async progress(delivery) {
      if (await hosts.of(delivery.agent).isStaged(textBuffer(delivery))) return 'untouched';
      return (await hosts.of(delivery.agent).isStaged(enterBuffer(delivery))) ? 'begun' : 'handed_over';
    },
    begin: (delivery, {pane}) => hosts.of(pane).paste(pane, textBuffer(delivery), {bracketed: true}),
    async clear(delivery) {
      await hosts.of(delivery.agent).unstage(textBuffer(delivery));
      await hosts.of(delivery.agent).unstage(enterBuffer(delivery));
    },
  } satisfies Partial<Route>;
}

/** For an agent CLI with an input box. */
export function inputBoxRoute(hosts: Hosts): Route {
  // A terminal pastes each line break as a carriage return.
  const steps = staged(hosts, ({message}) => envelope(message).replaceAll('\n', '\r'));
  return {
    ...steps,

    obstacle(_, {reading: {input}}) {
      const wait = input === 'draft' ? 'its input box holds a draft' : 'it shows no input box';
      return Promise.resolve(input === 'empty' ? undefined : {wait});
    },

    async finish(delivery, {reading, judgement, pane}) {
      if (reading.input !== 'draft' || judgement.activity === 'asking') return false;
      if (delivery.agent.type === 'gemini') await delay(GEMINI_PAUSE_MS);
      await hosts.of(pane).paste(pane, enterBuffer(delivery), {bracketed: false});
      return true;
    },

    receipt({message, agent}, {reading}) {
      const isTaken = reading.input !== 'draft' && (reading.isBusy || reading.body.includes(message.id));
      return (agent.type === 'gemini' || isBorrowed(agent)) && isTaken
        ? {status: 'accepted', reason: 'its screen shows that it took it'}
        : undefined;
    },
  };
}

/** Any other message is prose, and may quote code or a check's output, which a shell would run. */
function suitsShell({kind, sender, body}: MessageRow): boolean {
  if (kind === 'wake' || kind === 'herd') return body.split('\n').every((line) => line.startsWith('#'));
  return kind === 'loop' || (sender === 'the operator' && (kind === 'message' || kind === 'nudge'));
}

/** For any other program, which gets the body alone. */
export function commandRoute(hosts: Hosts): Route {
  return {
    // A last line feed would be a second Enter, which could answer whatever the program asks next.
    ...staged(hosts, ({message}) => message.body.replace(/(?<!\n)\n+$/, '')),

    async obstacle({message, run}, {pane}) {
      const {isLineMode, beforeCursor} = await hosts.of(pane).inputPoint(pane);
      if (!NOT_A_DRAFT.test(beforeCursor)) return {wait: 'its cursor follows text that may be a draft or a question'};
      if (SHELL_PROMPT.test(beforeCursor) && !suitsShell(message)) {
        return {refuse: "it shows a shell's prompt, so it takes only the operator's own messages"};
      }
      if (!isLineMode) return undefined;

      const lines = message.body.split('\n');
      const isTooLong = lines.some((line) => Buffer.byteLength(line) > LONGEST_LINE_BYTES);
      const upMs = Math.abs(Date.now() - Date.parse(run.ready_at ?? run.requested_at));
      if (upMs < (lines.length > 1 || isTooLong ? SET_UP_MS.more : SET_UP_MS.oneLine)) return {wait: 'it is starting'};
      return isTooLong ? {refuse: `its terminal would cut a line of over ${LONGEST_LINE_BYTES} bytes`} : undefined;
    },

    async finish(delivery, {pane}) {
      // After text that may not have arrived, Enter could answer something else.
      if (hosts.of(pane).isInDoubt?.(textBuffer(delivery))) {
        await hosts.of(pane).unstage(enterBuffer(delivery));
        return true;
      }
      await hosts.of(pane).paste(pane, enterBuffer(delivery), {bracketed: false});
      return true;
    },

    receipt: (delivery) =>
      [textBuffer, enterBuffer].some((buffer) => hosts.of(delivery.agent).isInDoubt?.(buffer(delivery)))
        ? {status: 'sent', fateUnknown: true, reason: 'its terminal did not answer, so its fate is unknown'}
        : {status: 'sent', reason: 'typed into its terminal; a command gives no receipt'},
  };
}
