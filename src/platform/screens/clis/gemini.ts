import type {Layout} from '../layout.ts';
import {troubleRules} from './trouble.ts';

export const gemini: Layout = {
  box: {
    top: /^[▄─]{8}/,
    bottom: /^[▀─]{8}/,
    // Without 24-bit colour, only its background marks it.
    paddedUnder: /^─{8}/,
    prompt: /^ [>!*](?: |$)/,
    otherMode: /^ !/,
    placeholder: /^Type your message or @path\/to\/ ?file$|^Press 'Esc' for NORMAL mode\.$/,
    leftover: /^\S/,
  },
  transcript: {
    blockStart: /^(?:[^\s│╰]| [>?⠁-⣿] )/,
    aside: /^(?:─{8}|ℹ This request failed)/,
    // In a narrow pane, a hint is drawn over the start of a long status.
    status: /^ [⠁-⣿] |^ ?\? for shortcuts./,
    notice: /^✕ ([^]+)/,
  },
  background: {where: ['above_box'], match: /\b\d{1,3} background process(?:es)?/i},
  rules: [
    {name: 'title.action-required', where: 'title', match: /^✋/, screen: 'asking'},
    ...troubleRules,
    {name: 'title.working', where: 'title', match: /^[✦⏲]/, screen: 'working'},
    {name: 'status.spinner', where: 'status', match: /./, screen: 'working'},
    {name: 'title.ready', where: 'title', match: /^◇/, screen: 'idle'},
  ],
  dialog: {
    frame: 'border',
    cursors: '●',
    keyHints: /enter to (?:select|submit|confirm)|esc to (?:cancel|close)/i,
    leftover: /^ Gemini CLI is restarting/,
    echo: /^\? Shell /,
    elision: /^ *\.\.\. .{0,20}hidden|^[▲▼]$/,
    field: {
      label: 'Enter a custom value',
      inPlace: /Enter to submit/,
      block: /\n> (.*(?:\n .+)*)\n+(?=\nEnter to submit)/,
      placeholder: /^Enter (?:a custom value|your response)$/,
    },
    known: [
      {match: /1\. \[[ x]\] /, kind: 'question', summary: 'a question with several answers', isManual: true},
      {match: /to edit answers.{0,60}$/, kind: 'question', summary: 'a question', enterMeans: 'Submit answers'},
      {match: /^Answer Questions|Enter a custom value/, kind: 'question', summary: 'a question'},
      {
        match: /1\. Allow once/,
        kind: 'permission',
        summary: 'for permission',
        meanings: {allow: /^Allow once$/, deny: /^No\b/},
      },
      {
        match: /1\. Trust folder/,
        kind: 'trust',
        summary: 'whether to trust this folder',
        meanings: {allow: /^Trust folder/, deny: /^Don't trust/},
      },
      {match: /(?:Sign in|Login) with Google|Enter Gemini API Key/, kind: 'login', summary: 'how to log in'},
      {match: /Keep trying/, kind: 'other', summary: 'what to do about a limit on its model'},
    ],
  },
};
