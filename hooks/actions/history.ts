import {replayAgent} from '../history/replay.ts';
import {openSearch} from '../history/search.ts';
import type {Action} from './action.ts';
import {onSelected} from './visiting.ts';

export const replayAction: Action = {
  id: 'replay',
  keys: ['P'],
  summary: 'Replay the recorded terminal',
  ...onSelected(replayAgent),
};

export const searchAction: Action = {
  id: 'search',
  keys: ['ctrl+f'],
  summary: 'Search goals, logs and transcripts',
  run: () => openSearch(),
};
