// `/rewind bisect` and the `checkpoint_bisect` tool.
import { resolve } from 'node:path'
import { defineTool, type ToolDefinition } from '@deepseek-ai/dsh-tools'
import { engineSettings } from '../checkpoint/settings.js'
import { cancellable } from '../core/cancel.js'
import { native } from '../core/native.js'
import { isWithin } from '../core/paths.js'
import { directoryOf } from '../host/directory.js'
import { sessionConfiner } from '../host/sandbox.js'
import { showingCode } from '../host/tool-errors.js'
import type { BisectOptions } from './bisect-grammar.js'
import { failure, success, type Invocation, type Outcome, type Row } from './invocation.js'
import { invoke } from './locate.js'
import { shown } from './text.js'

interface Found {
  text: string
  verdict: string
  firstBad: string | null
  lastGood: string | null
}

async function search(
  { ctx, settings, agent, signal, timeline }: Invocation,
  options: BisectOptions,
  showsContents: boolean,
): Promise<Found> {
  const confiner = await sessionConfiner(ctx, agent.session)
  await timeline.idle(signal)
  const config = settings.current
  const place = JSON.stringify({
    root: timeline.root,
    snapshotDir: config.snapshotDir,
    settings: engineSettings(config),
  })
  // The agent may be in a subfolder, and names paths from there.
  const directory = directoryOf(ctx, agent.session) ?? timeline.root
  const isBelow = directory !== timeline.root && isWithin(timeline.root, directory)
  const fromAgent = (path: string): string => (isBelow ? resolve(directory, path) : path)
  const paths = { cwd: fromAgent(options.cwd || '.'), include: options.include?.map(fromAgent) }
  const request = JSON.stringify({ ...options, ...paths, sessionId: timeline.session.id })
  return JSON.parse(
    await cancellable(signal, canceller => native.bisect(place, request, showsContents, canceller, confiner)),
  ) as Found
}

/** A command's result joins the session's log, which the host may send to the model's provider. So it shows no contents. */
export async function bisect(invocation: Invocation, options: BisectOptions): Promise<Outcome> {
  const { verdict, text } = await search(invocation, options, false)
  const { root, session } = invocation.timeline
  const where = root === session.header.cwd ? [] : [`Run retake in ${shown(root)}, whose checkpoints these are.`]
  return (verdict === 'found' ? success : failure)(text, ...where)
}

/** A replay re-aims the members named `id`. */
const STATE = {
  type: 'object',
  additionalProperties: false,
  properties: { id: { type: 'string', required: true } },
} as const
const strings = (description: string) => ({ type: 'array', items: { type: 'string' }, description }) as const

export function bisectTool(row: Row): ToolDefinition {
  return defineTool({
    name: 'checkpoint_bisect',
    description:
      'Find the step that broke something that worked earlier. It runs a command on earlier checkpoints, in a scratch copy, ' +
      'and names the tool calls and the diff between the last state that passes and the first that fails. ' +
      'Exit 0 is good, 125 is "cannot test", anything else is bad. It changes no file.',
    parameters: {
      command: { ...strings('The command as an argv, with no shell: ["npm", "test"].'), required: true },
      good: { type: 'string', description: "A checkpoint at which it passes. Default: this session's first." },
      bad: { type: 'string', description: 'A checkpoint at which it fails. Default: the workspace as it is now.' },
      include: strings(
        'Files or folders that every state takes from the workspace as it is now: a test written later, or ignored data.',
      ),
      cwd: { type: 'string', description: 'Where in the workspace the command runs.' },
      timeout_ms: { type: 'integer', description: 'A run that takes longer counts as failing. Default 600000.' },
      network: {
        type: 'boolean',
        description: 'Declare that the command needs the network. Package managers are offline otherwise.',
      },
    },
    output: {
      schema: {
        type: 'object',
        additionalProperties: false,
        properties: {
          text: { type: 'string', required: true },
          verdict: { type: 'string', required: true },
          firstBad: STATE,
          lastGood: STATE,
        },
      },
      render: (_args, { text }) => [{ type: 'text', text }],
    },
    presentCall: ({ command }) => ({ card: 'generic', title: `Bisect: ${command.join(' ')}`, kind: 'execute' }),
    execute: ({ good, bad, timeout_ms: timeoutMs, ...rest }, { agent, signal }) =>
      showingCode(async () => {
        // Models often send an empty string for a parameter that they mean to omit.
        const options = { ...rest, good: good || undefined, bad: bad || undefined, timeoutMs }
        const { firstBad, lastGood, ...found } = await search(
          await invoke(row, agent, signal, { verb: 'bisect', options }),
          options,
          true,
        )
        return { ...found, ...(firstBad && lastGood && { firstBad: { id: firstBad }, lastGood: { id: lastGood } }) }
      }),
  })
}
