// The bundle's row: `installCassette`, made fit for a host whose rows load in any order and whose exit status counts.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-llm'
import type { SubagentProvider } from '@deepseek-ai/dsh-subagent'
import { describeError } from '../core/errors.js'
import { failOnExit, warnUser } from '../host/exit.js'
import { finishWith } from '../host/messages.js'
import { probeFile } from '../host/profiles.js'
import { rowsSettled } from '../host/rows.js'
import { routeSubagentTool } from '../host/subagent-tool.js'
import { DEFAULT_FILE, settle, type Config, type Settings } from './config.js'
import { CassetteError, CassetteFormatError, CassetteRecordedError } from './errors.js'
import { install, type CassetteHandle } from './install.js'
import { isUnrecorded } from './recording.js'

/** How long the boot waits for the host's subagents and for the upstream, so that the first turn finds us registered. They may still come later. */
const BOOT_PATIENCE_MS = 2000

type Report = (error: unknown) => void

export const name = 'subagent-cassette'
/** Not `subagents`: in a profile without them, a row that is off would be left waiting, and the host would warn of it. */
export const inject: string[] = []

export async function apply(ctx: Context, config: Config = {}): Promise<() => Promise<void>> {
  if (config.mode === 'off') return async () => {}
  const settings = settle({ ...config, mode: config.mode ?? 'record', file: config.file ?? DEFAULT_FILE })
  if (probeFile()) return async () => {}
  // Without the launcher, the process is someone's test or program, and its exit status is theirs.
  const launched = ctx.get('appExit') !== undefined
  const report = reporter(launched)
  const started = Promise.withResolvers<void>()
  let hasSubagents = false
  const fiber = ctx.inject(['subagents'], scope => {
    hasSubagents = true
    return run(scope, settings, config.routeSubagentTool === true, launched, report).finally(started.resolve)
  })
  if (launched) {
    void rowsSettled(ctx).then(hasBooted => {
      if (hasSubagents || !hasBooted) return
      report(new CassetteError('this profile has no subagents, so none is recorded or replayed', 'NO_UPSTREAM'))
    })
    await withinBootPatience(started.promise)
  }
  await fiber
  return () => fiber.dispose()
}

async function run(
  ctx: Context,
  settings: Settings,
  routes: boolean,
  launched: boolean,
  report: Report,
): Promise<() => Promise<void>> {
  /** An upstream's own error is part of the run, and no fault of ours. */
  const upstreamErrors = new Set<unknown>()
  const register = (provider: SubagentProvider): (() => unknown) =>
    ctx.subagents.registerProvider(
      watchFailures(provider, error => {
        if (isUpstreamError(error, settings)) upstreamErrors.add(error)
        else if (launched) report(error)
      }),
    )
  const start = (): Promise<CassetteHandle> =>
    install(ctx, settings, register).catch((error: unknown) => {
      if (launched) refuseModelCalls(ctx)
      throw withAdvice(error, settings)
    })

  const mustWait = settings.mode === 'record' && !ctx.subagents.getProvider(settings.upstreamProvider)
  const installed = mustWait
    ? await startWithUpstream(ctx, settings, start, report)
    : await startNow(start, launched ? report : undefined)
  const providerName = (): Promise<string> => installed().then(handle => handle.providerName)
  if (routes) {
    routeSubagentTool(ctx, providerName, error => {
      if (!upstreamErrors.has(error)) report(error)
    })
  }
  return async () => {
    const handle = await installed().catch(report)
    if (launched) await handle?.dispose().catch(report)
    else await handle?.dispose()
  }
}

/** The timer also keeps the process alive: a host with nothing else to wait for would exit 0 during its boot. */
async function withinBootPatience(work: Promise<unknown>): Promise<void> {
  const { promise: timedOut, resolve } = Promise.withResolvers<void>()
  const timer = setTimeout(resolve, BOOT_PATIENCE_MS)
  await Promise.race([work, timedOut]).finally(() => clearTimeout(timer))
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
  const failure = {
    code: 'CASSETTE_FORMAT',
    message: 'the model is not asked, because the subagent cassette could not be opened',
  }
  ctx.on(
    'llm/stream',
    async function* () {
      yield finishWith('error', failure)
    },
    { global: true, prepend: true },
  )
}

function withAdvice(error: unknown, { mode }: Settings): unknown {
  if (!(error instanceof CassetteFormatError)) return error
  const cause = (error.cause as { code?: string } | undefined)?.code
  if (cause === 'ENOENT' && mode === 'replay') error.message += '; record it first, with "mode: record"'
  if (cause === 'EEXIST') error.message += '; to record over it, set "writeMode: truncate"'
  return error
}

async function startWithUpstream(
  ctx: Context,
  { upstreamProvider }: Settings,
  start: Installed,
  report: Report,
): Promise<Installed> {
  const missing = new CassetteError(
    `upstream subagent provider "${upstreamProvider}" was never registered, so nothing is recorded; check upstreamProvider`,
    'NO_UPSTREAM',
  )
  let installing: Promise<CassetteHandle> | undefined
  const attempt = Promise.withResolvers<unknown>()
  ctx.on('subagent/provider-added', provider => {
    if (provider.name !== upstreamProvider || installing) return
    installing = start()
    attempt.resolve(installing.catch(report))
  })
  if (ctx.get('loader')) {
    await withinBootPatience(attempt.promise)
    // Not awaited, because the loader is waiting for this row too. A boot that fails has its own message.
    void rowsSettled(ctx).then(hasBooted => {
      if (hasBooted && !installing)
        warnUser(`NO_UPSTREAM: still waiting for the subagent provider "${upstreamProvider}"`)
    })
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

function isUpstreamError(error: unknown, { mode }: Settings): boolean {
  if (mode === 'replay') return error instanceof CassetteRecordedError
  return !(error instanceof CassetteError) && !isUnrecorded(error)
}

/** Passes a provider's errors to `notice`, because the host shows them only to the model and still exits 0. */
function watchFailures(provider: SubagentProvider, notice: (error: unknown) => void): SubagentProvider {
  const start = provider.start.bind(provider)
  provider.start = request => {
    const starting = start(request)
    starting.then(({ result }) => result.catch(notice), notice)
    return starting
  }
  return provider
}
