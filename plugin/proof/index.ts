// The row that gives the model repro_run, repro_report and repro_cleanup.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { defineTool } from '@deepseek-ai/dsh-tools'
import z from '@deepseek-ai/schemastery'
import { callProofs } from '../core/call.js'
import { DEFAULTS, type ProofLocation, type ProofRequest } from '../core/wire.js'
import { directoryOf } from '../host/directory.js'
import { sessionConfiner, writablePolicy } from '../host/sandbox.js'
import { showingCode } from '../host/tool-errors.js'
import { sharedConfig } from '../rewind/shared-config.js'
import { openTurnOf } from '../host/sessions.js'
import { requireProof } from './require-proof.js'
import { shareProofs } from './shared-proofs.js'

export const name = 'dsh-retake/repro'
export const inject = ['tools']

export interface Config {
  /** Where runs are kept. Empty: `$DSH_HOME/dsh-retake-repro`. */
  storeDir: string
  /** Send an agent that changed source back once, if it is about to stop with no proof of the current files. */
  requireProof: boolean
}

export const Config: z<Partial<Config>, Config> = z.object({
  storeDir: z.string().default(''),
  requireProof: z.boolean().default(false),
})

const strings = (description: string) => ({ type: 'array', items: { type: 'string' }, description }) as const
const text = (description: string) => ({ type: 'string', description }) as const
const render = (_args: unknown, value: { text: string }) => [{ type: 'text' as const, text: value.text }]
const textOutput = {
  schema: { type: 'object', additionalProperties: false, properties: { text: { type: 'string', required: true } } },
  render,
} as const

const RUN_DESCRIPTION = `Prove a bug fix: the test must fail without it and pass with it, and nothing else may break.
Write a regression test and the fix in the checkout, then call this with the test command. It splits your uncommitted changes into test and fix, and runs both sides in worktrees of its own; your checkout is not touched.
No fix yet? Call with stage "reproduce", write the fix without touching the test, then call again with the run_id.
It reads node:test, vitest, jest, mocha, ava, TAP, pytest, unittest, cargo, go, ctest, Maven (also behind npm test or make) and JUnit files; any other command needs expect_failure.
Say that a bug is fixed only on the verdict "proven"; otherwise follow the reply's next step. Pass on whatever it says was not checked.`

const RUN_PARAMETERS = {
  command: strings('The test command as an argv, with no shell: ["npm", "test"]. Required unless run_id is given.'),
  base: text(
    'The state without the fix: HEAD by default, an older commit or the target branch if the fix is committed, or checkpoint:ID.',
  ),
  stage: {
    type: 'string',
    enum: ['reproduce', 'prove'],
    description: '"reproduce" when there is no fix yet. It freezes the test and the command.',
  },
  run_id: text('Finish this reproduced run. Every edit since is the fix. Give the same env again.'),
  test_paths: strings('Changed files that are part of the test although their names do not say so.'),
  expect_failure: text('Text that the failure without the fix must contain.'),
  accept: strings('Existing tests, by name, that you edited or removed on purpose. The report tells the reviewer.'),
  regression_command: strings('A wider suite that must not get worse, as an argv.'),
  setup_command: strings('Runs first on each side, to build. Installed dependencies are supplied without it.'),
  cwd: text('Where in the workspace the commands run.'),
  env: { type: 'object', additionalProperties: true, description: 'Variables for the commands, as strings.' },
  include: strings('Git-ignored files or folders that the test needs.'),
  repeat: { type: 'integer', description: `Runs on each side. Default ${DEFAULTS.proofRepeats}.` },
  timeout_ms: { type: 'integer', description: `The limit for each command. Default ${DEFAULTS.commandTimeoutMs}.` },
  network: {
    type: 'boolean',
    description: 'Declare that the commands need the network. Package managers are offline otherwise.',
  },
} as const

/** Models often send an empty string for a parameter that they mean to omit. */
const given = <T>(value: T | ''): T | undefined => (value === '' ? undefined : value)

export function apply(ctx: Context, config: Config): void {
  const locationOf = ({ agent }: { agent?: Agent | undefined }): ProofLocation => ({
    workspace: (agent && directoryOf(ctx, agent.session)) ?? process.cwd(),
    storeDir: given(config.storeDir),
    snapshotDir: sharedConfig(ctx)?.current().snapshotDir,
  })

  shareProofs(ctx, sessionId => callProofs('ofSession', locationOf({}), sessionId))
  if (config.requireProof) requireProof(ctx, agent => locationOf({ agent }))

  ctx.tools.register(
    defineTool({
      name: 'repro_run',
      description: RUN_DESCRIPTION,
      parameters: RUN_PARAMETERS,
      output: {
        schema: {
          ...textOutput.schema,
          properties: {
            ...textOutput.schema.properties,
            runId: { type: 'string', required: true },
            runDir: { type: 'string', required: true },
            verdict: { type: 'string', required: true },
            reason: { type: 'string' },
          },
        },
        render,
      },
      presentCall: args => ({
        card: 'generic',
        title: `Prove: ${args.command?.join(' ') ?? args.run_id ?? ''}`,
        kind: 'execute',
      }),
      execute: (args, exec) =>
        showingCode(async () => {
          const confiner = await sessionConfiner(ctx, exec.agent?.session)
          const proof = {
            command: args.command,
            base: given(args.base),
            stage: args.stage,
            runId: given(args.run_id),
            testPaths: args.test_paths,
            expectFailure: given(args.expect_failure),
            accept: args.accept,
            regressionCommand: args.regression_command,
            setupCommand: args.setup_command,
            cwd: given(args.cwd),
            env: args.env as ProofRequest['env'],
            include: args.include,
            repeat: args.repeat,
            timeoutMs: args.timeout_ms,
            network: args.network,
          }
          const { report, summary } = await callProofs(
            'prove',
            locationOf(exec),
            { proof, audience: 'tool', askedIn: exec.agent && openTurnOf(ctx, exec.agent.session) },
            { signal: exec.signal, confiner },
          )
          const { runId, runDir, verdict, reason } = report
          return { text: summary, runId, runDir, verdict, ...(reason && { reason }) }
        }),
    }),
  )

  ctx.tools.register(
    defineTool({
      name: 'repro_report',
      description:
        "List this repository's proof runs, or show one. It checks the evidence against its hashes, and says whether the checkout has changed since.",
      parameters: {
        run_id: text('Leave out to list the runs.'),
        section: text(
          'summary (default), report (Markdown for a pull request), log (the last failing command), test.patch, fix.patch, or a log such as before-test-1.',
        ),
        page: { type: 'integer', description: 'From 1.' },
      },
      output: textOutput,
      presentCall: args => ({ card: 'generic', title: `Proof report ${args.run_id ?? ''}`.trim(), kind: 'read' }),
      execute: (args, exec) =>
        showingCode(async () => ({
          text: await callProofs(
            'show',
            locationOf(exec),
            { runId: given(args.run_id), section: given(args.section), page: args.page ?? 1 },
            { signal: exec.signal },
          ),
        })),
    }),
  )

  ctx.tools.register(
    defineTool({
      name: 'repro_cleanup',
      description:
        'Remove the worktrees that an interrupted proof run left. A run that ends removes its own. Reports and patches stay.',
      parameters: { run_id: text('Leave out for every run of this repository.') },
      output: textOutput,
      presentCall: () => ({ card: 'generic', title: 'Clean up proof runs', kind: 'delete' }),
      execute: (args, exec) =>
        showingCode(async () => {
          writablePolicy(ctx, exec.agent?.session)
          return {
            text: await callProofs('cleanUp', locationOf(exec), args.run_id || null, { signal: exec.signal }),
          }
        }),
    }),
  )
}
