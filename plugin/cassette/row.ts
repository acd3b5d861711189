// The bundle's row: `installCassette`, made fit for a host whose rows load in any order and whose exit status counts.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-llm'
import type { SubagentProvider } from '@deepseek-ai/dsh-subagent'
import { describeError } from '../core/errors.js'
import { failOnExit, warnUser } from '../host/exit.js'
import { routeSubagentTool } from '../host/subagent-tool.js'
import { DEFAULT_FILE, settle, type Config, type Settings } from './config.js'
import { CassetteError, CassetteFormatError, CassetteRecordedError } from './errors.js'
import { install, type CassetteHandle } from './install.js'

/** How long the boot waits for the upstream, so that the first turn finds us registered. It may still come later. */
const BOOT_PATIENCE_MS = 2000

type Report = (error: unknown) => void

export const name = 'subagent-cassette'
export const inject = ['subagents']

export async function apply(ctx: Context, config: Config = {}): Promise<() => Promise<void>> {
  if (config.mode === 'off') return async () => {}
  const settings = settle({ ...config, mode: config.mode ?? 'record', file: config.file ?? DEFAULT_FILE })
  // Without the launcher, the process is someone's test or program, and its exit status is theirs.
  const launched = ctx.get?.('appExit') !== undefined
  const report = reporter(launched)
  const start = (): Promise<CassetteHandle> =>
    install(ctx, settings, provider => ctx.subagents.registerProvider(launched ? reportFailures(provider, settings, report) : provider))
      .catch((error: unknown) => {
        if (launched) refuseModelCalls(ctx)
        throw withAdvice(error, settings)
      })

  const mustWait = settings.mode === 'record' && !ctx.subagents.getProvider(settings.upstreamProvider)
  const installed = mustWait ? await startWithUpstream(ctx, settings, start, report) : await startNow(start, launched ? report : undefined)
  if (config.routeSubagentTool) routeSubagentTool(ctx, () => installed().then(handle => handle.providerName), report)
  return async () => {
    const handle = await installed().catch(report)
    await (launched ? handle?.dispose().catch(report) : handle?.dispose())
  }
}

/** Gives the handle, or rejects with the reason that there is none. */
type Installed = () => Promise<CassetteHandle>

/** Without `report`, a failure is thrown. The launcher would answer that with a page of stack traces, or carry on. */
async function startNow(start: Installed, report: Report | undefined): Promise<Installed> {
  const installing = start()
  await installing.catch(report)
  return () => installing
}

/** A run whose cassette did not open has failed already, and should cost no tokens. */
function refuseModelCalls(ctx: Context): void {
  const failure = { code: 'CASSETTE_FORMAT', message: 'the model is not asked, because the subagent cassette could not be opened' }
  ctx.on('llm/stream', async function* () {
    yield { type: 'finish', reason: { kind: 'error', failure } }
  }, { global: true, prepend: true })
}

function withAdvice(error: unknown, { mode }: Settings): unknown {
  if (!(error instanceof CassetteFormatError)) return error
  const cause = (error.cause as { code?: string } | undefined)?.code
  if (cause === 'ENOENT' && mode === 'replay') error.message += '; record it first, with "mode: record"'
  if (cause === 'EEXIST') error.message += '; to record over it, set "writeMode: truncate"'
  return error
}

async function startWithUpstream(ctx: Context, { upstreamProvider }: Settings, start: Installed, report: Report): Promise<Installed> {
  const missing = new CassetteError(
    `upstream subagent provider "${upstreamProvider}" was never registered, so nothing is recorded; check upstreamProvider`,
    'NO_UPSTREAM',
  )
  let installing: Promise<CassetteHandle> | undefined
  const attempt = Promise.withResolvers<unknown>()
  ctx.on('subagent/provider-added', provider => {
    if (provider.name === upstreamProvider && !installing) attempt.resolve((installing = start()).catch(report))
  })
  const warnIfStillWaiting = (): void => {
    if (!installing) warnUser(`NO_UPSTREAM: still waiting for the subagent provider "${upstreamProvider}"`)
  }
  const loader = ctx.get('loader') as { await(): Promise<unknown> } | undefined
  if (loader) {
    await Promise.race([attempt.promise, sleep(BOOT_PATIENCE_MS, undefined, { ref: false })])
    // Not awaited, because the loader is waiting for this row too. A boot that fails has its own message.
    void loader.await().then(warnIfStillWaiting, () => {})
  }
  return () => installing ?? Promise.reject(missing)
}

/** Says each failure once on stderr, and makes the host exit with a failure. */
function reporter(launched: boolean): Report {
  const said = new Set<unknown>()
  return error => {
    if (said.has(error)) return
    said.add(error)
    for (const cause of error instanceof AggregateError ? error.errors : [error]) warnUser(describeError(cause))
    if (launched) failOnExit()
  }
}

/** The host shows a provider's error to the model alone, and exits 0. An upstream's own error is no fault of ours. */
function reportFailures(provider: SubagentProvider, { mode }: Settings, report: Report): SubagentProvider {
  const notice = (error: unknown): void => {
    if (!(error instanceof CassetteRecordedError) && (mode === 'replay' || error instanceof CassetteError)) report(error)
  }
  const start = provider.start.bind(provider)
  provider.start = request => {
    const starting = start(request)
    starting.then(run => run.result).catch(notice)
    return starting
  }
  return provider
}
