import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import fc from 'fast-check';
import {parse, stringify} from 'yaml';
import {createBead, linesOf, onBoard} from '../../support/board.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {commitsOn} from '../../support/landing.ts';

const newFleet = fleetMaker();

/** Set CACO_TEST_SEED to have the daemon killed at other moments. */
const SEED = Number(process.env.CACO_TEST_SEED ?? 1);
const PATIENCE_MS = 420_000;

/** By number: what each needs first. */
const NEEDS = {1: [], 2: [], 3: [1], 4: [1], 5: [2], 6: [3, 4], 7: [], 8: [5], 9: [6, 8], 10: [7]};
const [REJECTED, DOCS, ON_STAND] = [3, 10, [1, 2]];

/** The planner lives in a pane, so it must itself outlast a daemon that is away. A driven turn just fails. */
const PLANNER = `
again() { while out=$(caco --json "$@"); case $out in *'"code":"daemon_'*) true;; *) false;; esac; do sleep 0.2; done; }
while read -r wake; do
  while again bd claim; again bd list --assignee planner --limit 1; id=$(echo "$out" | grep -o '"id":"bd-[a-z0-9]*' | sed 's/.*"//'); [ -n "$id" ]; do
    case $out in *'"docs"'*) queue=docs;; *) queue=dev;; esac
    again bd note $id --kind plan 'Write the file.'
    again bd move $id $queue
  done
done`;

const AUTHOR = `set -e
prompt=$(cat); number=$(echo "$CACO_GOAL" | sed 's/Part //')
for needed in $(echo "$prompt" | sed -n 's/^Needs://p'); do [ -e part-$needed ] || echo "$number lacks $needed" >>"$HOME/faults"; done
case $prompt in *'It is cracked'*) echo mended;; *) echo made;; esac >part-$number
[ $CACO_ROLE = writer ] && next=review || next=test
caco bd move $CACO_BEAD $next --commit`;

const TESTER = `set -e
prompt=$(cat)
if [ "$CACO_GOAL" = 'Part ${REJECTED}' ] && ! grep -q mended part-${REJECTED}; then
  caco bd note $CACO_BEAD --result fail 'I looked at it.'
  exec caco bd move $CACO_BEAD dev --note 'It is cracked'
fi
case $prompt in
  *'test pass'*) ;;
  *'labels stand'*)
    # Neither goes on until both have asked, so that one has to wait for the other.
    touch "$HOME/asked-$CACO_BEAD"
    until [ $(ls "$HOME" | grep -c asked-) = 2 ]; do sleep 0.2; done
    lease=$(caco stand lease --json)
    case $lease in *'"status":"ready"'*) ;; *) exit 0;; esac
    [ "$(cat "$HOME/deployed")" = $CACO_BEAD ] || echo "$CACO_BEAD found another on the stand" >>"$HOME/faults"
    caco stand release --result pass;;
  *) caco bd note $CACO_BEAD --result pass 'I looked at it.';;
esac
caco bd move $CACO_BEAD review`;

const REVIEWER = `set -e; caco bd note $CACO_BEAD --kind approval 'It reads well.'; caco bd move $CACO_BEAD verified`;

/** The preset's queues and lifecycles are as `caco team init` wrote them. Only scripts take the models' place. */
async function setUpTeam(fleet) {
  await fleet.json(['team', 'init']);
  const config = parse(readFileSync(join(fleet.stateFolder, 'config.yaml'), 'utf8'));
  const [project] = config.projects;
  const commands = {planner: PLANNER, developer: AUTHOR, writer: AUTHOR, tester: TESTER, reviewer: REVIEWER};
  for (const [name, role] of Object.entries(project.roles))
    role.command = commands[name] ?? 'while :; do sleep 3600; done';
  project.roles.tester.workers = 2;
  project.turns = {retry_secs: Array(20).fill(0.5), wake_gap_secs: 1, max_per_bead: 100};
  project.stand = {profiles: {default: {deploy: 'echo $CACO_BEAD >"$HOME/deployed"'}}};
  fleet.configure(stringify({...config, agents: {stop_grace_secs: 0, restart: {stagger_secs: 0}}}));
}

async function writeBeads(fleet) {
  const ids = {};
  for (const [number, needs] of Object.entries(NEEDS)) {
    const labels = [
      ...(ON_STAND.includes(Number(number)) ? ['stand'] : []),
      ...(Number(number) === DOCS ? ['docs'] : []),
    ];
    const flags = [
      ...['--description', `Needs: ${needs.join(' ')}`],
      ...needs.flatMap((needed) => ['--depends-on', ids[needed]]),
      ...labels.flatMap((label) => ['--label', label]),
    ];
    ids[number] = (await createBead(fleet, `Part ${number}`, flags)).id;
  }
  return ids;
}

test(
  'ten beads go from the inbox to the target through daemon kills, and each lands once',
  async () => {
    const fleet = newFleet();
    await setUpTeam(fleet);
    const ids = await writeBeads(fleet);
    expect((await fleet.json(['bd', 'list'])).map(({queue}) => queue)).toEqual(Array(10).fill('inbox'));
    await fleet.json(['launch']);

    const deadline = Date.now() + PATIENCE_MS;
    const isDone = async () => (await onBoard(fleet, 'bd.status')).closed === 10;
    const asked = [];
    let kills = 0;
    for (const lifeMs of fc.sample(fc.noBias(fc.integer({min: 200, max: 6000})), {seed: SEED, numRuns: 500})) {
      if (Date.now() > deadline || (await isDone())) break;
      for (const {id, kind} of await fleet.client.call('choices.list', {})) {
        asked.push(kind);
        if (kind === 'landing') await fleet.client.call('choices.resolve', {choice: id, option: 1});
      }
      await delay(lifeMs);
      await fleet.killDaemon();
      kills += 1;
      await fleet.json(['daemon', 'start']);
    }

    const beads = await onBoard(fleet, 'bd.list');
    expect(beads.map(({title, reason}) => `${title}: ${reason.replace(/ \w{7} /, ' ')}`)).toEqual(
      Object.keys(NEEDS).map((number) => `Part ${number}: landed on main`),
    );
    expect(commitsOn(fleet).slice(1).sort()).toEqual(beads.map(({commit}) => commit).sort());
    expect(fleet.git(['show', `main:part-${REJECTED}`])).toBe('mended');
    expect(asked).toEqual(Array(10).fill('landing'));
    expect(linesOf(fleet, 'faults')).toEqual([]);
    expect(kills).toBeGreaterThan(5);

    const historyOf = async (number) => (await onBoard(fleet, 'bd.show', {bead: ids[number]})).history;
    const wayOf = async (number) =>
      (await historyOf(number)).filter(({kind}) => kind === 'moved').map(({queue}) => queue);
    expect(await wayOf(REJECTED)).toEqual(['dev', 'test', 'dev', 'test', 'review', 'verified']);
    expect(await wayOf(DOCS)).toEqual(['docs', 'review', 'verified']);
    for (const number of ON_STAND)
      expect((await historyOf(number)).filter(({on_stand: on}) => on)).toMatchObject([{result: 'pass'}]);

    const ofBeads = (await fleet.client.call('agent.list', {all: true})).filter(({bead}) => bead);
    expect(ofBeads.map(({bead}) => bead).sort()).toEqual(Object.values(ids).sort());
    for (const {id} of ofBeads) await fleet.untilAgent(id, 'completed');
    expect(await fleet.json(['watchdog'])).toEqual([]);
  },
  PATIENCE_MS + 90_000,
);
