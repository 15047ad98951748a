import {writeGuestExtension} from '../../platform/runtimes/pi/guest-extension.ts';
import {completionScripts} from '../completion.ts';
import {showConfig, validateConfig} from './config.ts';
import {doctor} from './doctor.ts';
import type {LocalHandlers} from './index.ts';
import {launch} from './launch.ts';
import {serveMcp} from './mcp.ts';
import {replay} from './replay.ts';
import {serviceHandlers} from './service.ts';
import {suggestHandlers} from './suggest.ts';
import {initTeam} from './team.ts';
import {attach, openDemo} from './terminal.ts';

export const toolHandlers = {
  ...serviceHandlers,
  ...suggestHandlers,
  'agent.attach': attach,
  'agent.replay': replay,
  'config.validate': validateConfig,
  'config.show': (_, {stateFolder}) => showConfig(stateFolder),
  'team.init': initTeam,
  launch,
  doctor,
  demo: (_, session) => openDemo(session),
  mcp: (_, session) => serveMcp(session),
  'pi-extension': (_, {stateFolder}) => ({path: writeGuestExtension(stateFolder)}),
  completion: ({shell}) => ({text: completionScripts[shell]}),
} satisfies Partial<LocalHandlers>;
