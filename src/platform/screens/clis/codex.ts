import type {Layout} from '../layout.ts';
import {troubleRules} from './trouble.ts';

export const codex: Layout = {
  box: {
    top: /^─{2}/,
    bottom: /^─{8}/,
    prompt: /^[›!](?: |$)/,
    otherMode: /^!/,
    placeholder: /^Ask (?:Codex to do anything|a follow-up question)$/,
    leftover: /^\S/,
  },
  transcript: {
    // The later lines of an error start at the margin too.
    blockStart: /^[^\w\s] /,
    queued: /^• (?:Messages to be submitted|Queued follow-up)/,
    // A reply has the same bullet, but no clock on its first line, and the time that it took under it.
    status: /^(?![^]*\n {2}Worked for )[^\w\s›■] .*\(\d+[hms](?: \d+[ms]){0,2} ?[•…)]/,
    notice: /^■ ([^]+)/,
  },
  background: {where: ['status', 'above_box'], match: /\b\d{1,3} background terminals? running/},
  rules: [
    {name: 'title.action-required', where: 'title', match: /^\[ [!.] \] Action Required/, screen: 'asking'},
    ...troubleRules,
    {name: 'title.spinner', where: 'title', match: /^[⠁-⣿] /, screen: 'working'},
    {name: 'status.clock', where: 'status', match: /./, screen: 'working'},
  ],
  dialog: {
    frame: 'none',
    heading: /^ {2}(?:Would you like to |Question \d+\/\d+)/,
    cursors: '›',
    keyHints: /enter(?:\/esc)? (?:to )?(?:confirm|continue|submit|select)|esc to cancel|r retry/i,
    elision: /^ *\[… \d+ lines\]/,
    field: {
      label: 'None of the above',
      opensWith: 'Tab',
      block: /\n {2}─+\n {2}›([^─]*)\n {2}─+(?=\n)/,
      placeholder: /^Add notes$/,
    },
    known: [
      {match: /enter to submit (?:answer|all).{0,100}$/, kind: 'question', summary: 'a question'},
      {
        match: /1\. (?:Yes, proceed|Yes, just this once|Allow )/,
        kind: 'permission',
        summary: 'for permission',
        meanings: {allow: /^(?:Yes, proceed|Yes, just this once|Allow Run the tool)/, deny: /^(?:No, |Cancel)/},
      },
      {
        match: /1\. Trust and continue/,
        kind: 'trust',
        summary: 'whether to trust this folder',
        meanings: {allow: /^Trust and continue/, deny: /^(?:Back|Quit|No)/},
      },
      {match: /Trust all and continue/, kind: 'trust', summary: 'whether to trust new or changed hooks'},
      {match: /Sign in with ChatGPT/, kind: 'login', summary: 'how to log in'},
      {match: /Skip until next version/, kind: 'other', summary: 'whether to update', meanings: {dismiss: /^Skip$/}},
      {
        match: /Try new model/,
        kind: 'other',
        summary: 'whether to try a new model',
        meanings: {dismiss: /^Use existing model/},
      },
      {match: /Always use current directory/, kind: 'other', summary: 'which folder to work in'},
      {match: /open in another app/, kind: 'other', summary: 'what to do about a conversation that is open elsewhere'},
    ],
  },
};
