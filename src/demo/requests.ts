import {stepsAfterWake} from './delegation-scene.ts';
import {check, commit, type Step} from './scenes.ts';

/** What a scripted agent does with a message or a typed request. */
export function stepsFor(request: string): Step[] {
  if (request.startsWith('Your work did not land: it conflicts')) return afterConflict();
  if (request.startsWith('The operator has reviewed')) return afterReview(request);
  if (request.includes('[caco-wake]')) return stepsAfterWake();
  return [
    {say: 'I follow a script and have no model, so I can only note that down.'},
    {append: 'NOTES.md', text: `- ${request.split('\n')[0]}\n`},
    check,
  ];
}

function afterConflict(): Step[] {
  return [
    {say: 'Other work has landed on the same lines. I will keep both.'},
    {run: 'caco agent rebase --commit'},
    {keepBoth: true},
    {run: 'caco agent rebase --continue'},
    check,
    {run: 'caco agent complete'},
  ];
}

function afterReview(request: string): Step[] {
  const points = [...request.matchAll(/^(.+)\n> .*\n(.+)/gm)].map(([, place, remark]) => `- ${place}: ${remark}\n`);
  return [
    {say: 'I have no model, so I can only put the review on a list.'},
    {append: 'REVIEW.md', text: points.join('') || '- a remark on the whole change\n'},
    commit('Note the points of the review'),
  ];
}
