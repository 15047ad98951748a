import {landingLook} from '../../hooks/landing/look.ts';

function openPull(secondsAgo, fields) {
  const checkedAt = new Date(Date.now() - secondsAgo * 1000).toISOString();
  const pull = {number: 12, state: 'open', checks: 'none', review: 'none', checked_at: checkedAt, ...fields};
  return landingLook({status: 'pr_open', pull_request: pull});
}

test.each([
  [0, {}, 'PR #12 open', 'accent'],
  [40, {checks: 'passing', review: 'approved'}, 'PR #12 checks pass, approved', 'accent'],
  [40, {checks: 'failing', review: 'required'}, 'PR #12 checks fail, needs review', 'bad'],
  [310, {checks: 'failing'}, 'PR #12 (5m ago) checks fail', 'muted'],
])('a pull request heard of %d s ago as %j reads "%s"', (secondsAgo, fields, words, tone) => {
  expect(openPull(secondsAgo, fields)).toMatchObject({words, tone});
});
