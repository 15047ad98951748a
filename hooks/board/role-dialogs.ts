import type {Output} from '../../daemon-client/catalog/index.ts';
import type {Role} from '../../daemon-client/records/role.ts';
import {count} from '../../daemon-client/text.ts';
import {confirm, whileWaiting} from '../dialogs/menu.ts';
import {openSheet} from '../dialogs/sheet.ts';
import {paragraph} from '../screen/cells.ts';
import {notify} from '../stores/notice.ts';
import {agentEnvironment} from '../stores/spawn-options.ts';
import {surroundings} from '../stores/surroundings.ts';
import {documentOf, type Content} from '../viewer/document.ts';
import {factsContent} from '../viewer/facts-document.ts';
import {asLine} from './look.ts';
import {askForText, offer} from './asking.ts';
import {boardStore, selectedColumn} from './store.ts';

/** The owner of the selected column is chosen to begin with. */
function chooseRole(title: string, then: (role: Role) => void | Promise<void>): void {
  const {roles} = boardStore.getState();
  const options = roles.map((role) => ({name: role.name, aside: asLine(role.reason), run: () => then(role)}));
  offer(title, options, {index: roles.findIndex(({name}) => selectedColumn()?.owners.includes(name))});
}

export function askToLaunch(): void {
  const {roles, board} = boardStore.getState();
  const project = board?.project;
  const facts = roles.map(({name, lifecycle, tool, queues}) => {
    const work = queues.length > 0 && `works on ${queues.join(', ')}`;
    return [name, [lifecycle, tool, work].filter(Boolean).join(' · ')] as const;
  });
  confirm(`Launch the roles of ${project}?`, factsContent([{heading: 'Those that run are left alone', facts}]), {
    label: 'Launch',
    async run() {
      notify('Launching…');
      const started = await surroundings.daemon.call('role.start', {project, environment: agentEnvironment()});
      const problems = started.flatMap(({name, problem}) => (problem ? `${name}: ${problem}` : []));
      if (problems.length > 0) notify(problems.join(' '), 'error');
      else notify(`Launched ${count(started.length, 'role')}`);
    },
  });
}

export function writeToRole(): void {
  chooseRole('Send a message to', ({name, project}) =>
    askForText(`Message to ${name}`, "It goes into the role's inbox, and wakes the role", 'send', async (body) => {
      await surroundings.daemon.call('role.send', {role: name, project, body});
      notify(`${name} has the message in its inbox`);
    }),
  );
}

export function askWhyIdle(): void {
  chooseRole('Why is it idle?', ({name, project}) => {
    const title = `What keeps ${name} from its work?`;
    const answer = surroundings.daemon.call('role.why', {role: name, project});
    return whileWaiting(title, answer, (why) => openSheet(title, whyContent(why)));
  });
}

function whyContent({passed, problem}: Output<'role.why'>): Content {
  return (width, theme) =>
    documentOf([
      ...passed.flatMap((text) => paragraph(`✓ ${text}`, width, theme.muted)),
      ...(problem
        ? [...paragraph(`✗ ${problem.text}`, width, theme.bad), [], ...paragraph(problem.guidance, width)]
        : paragraph('Nothing does.', width, theme.good)),
    ]);
}
