import type {Layout} from '../layout.ts';
import {troubleRules} from './trouble.ts';

export const claude: Layout = {
  box: {
    top: /^─{2}/,
    bottom: /^─{8}/,
    prompt: /^[❯>!](?: |$)/,
    otherMode: /^!/,
    placeholder: /^(?:Try ".*["…]|Once fixed, send a message|Send a message to try again|Press up to edit queued.*)$/,
    leftover: /^\S/,
  },
  transcript: {
    blockStart: /^\S/,
    aside: /^[^\s●⏺❯] [^\s…]+ for \d+[hms][^…\n]*(?:\n|$)/,
    queued: /^❯ /,
    // The spinner has many shapes, but never that of a reply, a prompt or an error.
    status: /^[^\w\s●⏺❯>!∷] /,
    // Some errors hang under the prompt, or under a tool's result. The first thing under a tool is its own output.
    notice: /^∷ (.+(?:\n {1,6}\S.*)*)|^(?:❯ [^/]|[●⏺] [^⎿]*⎿)[^]*\n {2}⎿ +(?=[^⎿]*$)([^\s$].*(?:\n {1,6}\S.*)*)/,
  },
  background: {
    where: ['status', 'footer'],
    match: /\b\d{1,3} (?:background \w+|shells?|monitors?|bash(?:es)?|(?:local )?agents?)\b/,
  },
  rules: [
    ...troubleRules,
    {name: 'status.spinner', where: 'status', match: /…|\.\.\.|retrying|to interrupt|\(\d+[hms]\b/i, screen: 'working'},
    {name: 'footer.interrupt', where: 'footer', match: /esc to int/i, screen: 'working'},
  ],
  dialog: {
    frame: 'rule',
    cursors: '❯',
    keyHints: /enter to (?:confirm|continue|select|submit)|esc to (?:cancel|exit|go back|close)/i,
    elision: /^ *[↑↓] \d+ more lines?/,
    field: {label: 'Type something else', inPlace: /enter to submit/i, placeholder: /^Type something(?: else|\.)$/},
    known: [
      {match: /space to toggle.{0,60}$/i, kind: 'question', summary: 'a question with several answers', isManual: true},
      {match: /^Ask .*enter to submit.{0,60}$|enter to select.{0,60}$/i, kind: 'question', summary: 'a question'},
      {
        match: /(?:Do you want|Would you like) to .{1,400}\? (?:❯ )?1\. Yes|tab to amend.{0,60}$/,
        kind: 'permission',
        summary: 'for permission',
        meanings: {allow: /^Yes$/, deny: /^No(?:$|,| \()/},
      },
      {
        match: /Yes, I trust this folder/,
        kind: 'trust',
        summary: 'whether to trust this folder',
        meanings: {allow: /^Yes/, deny: /^No/},
      },
      {match: /Select login method|Paste code here/, kind: 'login', summary: 'how to log in'},
      {match: /use this API key\?/, kind: 'login', summary: 'whether to use the API key in its environment'},
      {match: /Light mode \(ANSI/, kind: 'other', summary: 'which theme to use'},
      {match: /prompt injection risks/, kind: 'other', summary: 'to confirm its security notes'},
      {match: /Yes, I accept/, kind: 'other', summary: 'whether to run without permission checks'},
      {match: /MCP servers may execute code/, kind: 'trust', summary: "whether to use the project's MCP servers"},
      {
        match: /Yes, allow external imports/,
        kind: 'trust',
        summary: 'whether CLAUDE.md may import files from outside the checkout',
      },
      {match: /Continue without these settings/, kind: 'other', summary: 'what to do about an error in its settings'},
      {match: /set auto mode as my default/, kind: 'other', summary: 'whether to make auto mode the default'},
    ],
  },
};
