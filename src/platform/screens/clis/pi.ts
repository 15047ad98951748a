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
    keyHints: /^↑↓ navigate|^enter submit|press any key to continue/i,
    known: [
      {
        match: /Type something else ↑↓/,
        kind: 'question',
        summary: 'a question',
        meanings: {text: /^Type something else$/},
      },
      {
        match: /^Allow .* Yes (?:→ )?No ↑↓/,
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
      {match: /^Select (?:a )?provider/, kind: 'login', summary: 'how to log in'},
      {match: /\?/, kind: 'question', summary: 'a question'},
    ],
  },
};
