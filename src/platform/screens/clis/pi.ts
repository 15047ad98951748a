import type {Layout} from '../layout.ts';
import {troubleRules} from './trouble.ts';

export const pi: Layout = {
  box: {
    top: /^─{2}/,
    bottom: /^─{3}/,
    prompt: /^/,
    leftover: /^(?:To resume this session|Pane is dead)/,
  },
  transcript: {notice: /^ (Error: [^]+)/, noticeIsRed: true},
  rules: [...troubleRules, {name: 'status.spinner', where: 'status', match: /^[^↑]/, screen: 'working'}],
  dialog: {
    frame: 'rules',
    cursors: '→',
    keyHints: /^↑↓ navigate|^enter (?:submit|to select)|press any key to continue/i,
    field: {label: 'Type something else', opensWith: 'Enter', block: /\n>(.*)\n(?=\n enter submit)/},
    known: [
      {match: /Type something else ↑↓.{0,60}$/, kind: 'question', summary: 'a question'},
      {
        // A long command pushes the title out of sight, so the options alone must tell.
        match: / Yes (?:→ )?No ↑↓.{0,60}$/,
        kind: 'permission',
        summary: 'for permission',
        meanings: {allow: /^Yes$/, deny: /^No$/},
      },
      {
        match: /Do not trust \(this session only\)/,
        kind: 'trust',
        summary: 'whether to trust this folder',
        meanings: {allow: /^Trust \(this session only\)$/, deny: /^Do not trust \(this session only\)$/},
      },
      {match: /Share anonymous usage data/, kind: 'other', summary: 'whether to share usage data'},
      {match: /^(?:Select (?:a )?provider|Log ?in to )/, kind: 'login', summary: 'how to log in'},
      {match: /\?|enter submit.{0,60}$/, kind: 'question', summary: 'a question'},
    ],
  },
};
