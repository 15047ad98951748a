import type {Feature, Foundation} from '../feature.ts';
import {Checkouts} from './checkouts.ts';
import {followShapes} from './follow-shapes.ts';
import {Friends} from './friends.ts';
import {cloneByHand} from './hand-clone.ts';
import {moveProject} from './move-project.ts';
import {addProject, trustProject} from './project-choice.ts';
import {Projects} from './projects.ts';
import {RefPacker} from './ref-packer.ts';

export interface CheckoutsFeature extends Feature {
  projects: Projects;
  checkouts: Checkouts;
  friends: Friends;
}

export function checkoutsFeature({stateFolder, store, feed, config, log, publish}: Foundation): CheckoutsFeature {
  const projects = new Projects(store, feed, config);
  const checkouts = new Checkouts(store, stateFolder);
  const friends = new Friends({stateFolder, store, log, projects, checkouts});
  const packer = new RefPacker(log);
  const list = () => projects.all().map((project) => projects.record(project));

  checkouts.on('checkpointing', (id) => packer.noteWrite(checkouts.get(id).canonical));
  projects.on('changed', () => followShapes(stateFolder, store, projects));
  projects.on('changed', () => friends.followConfig());
  projects.followConfig();
  config.on('reloaded', () => projects.followConfig());
  projects.on('changed', () => publish({projects: list()}));

  return {
    projects,
    checkouts,
    friends,
    start: () => Promise.resolve(friends.recover()),
    snapshot: () => ({projects: list()}),
    handlers: {
      'project.add': async (input) => projects.record(await addProject(projects, input)),
      'git.clone': (input) => cloneByHand(stateFolder, projects, input),
      'project.list': list,
      'project.trust': async (input) => projects.record(await trustProject(projects, input)),
      'project.move': async (input) =>
        projects.record(await moveProject({stateFolder, store, projects, checkouts}, input)),
      'project.remove': ({project}) => projects.record(projects.remove(project)),
    },
  };
}
