import type { Context } from '@deepseek-ai/cordis'
import type { SubagentProvider } from '@deepseek-ai/dsh-subagent'
import { replayCapabilities, startable } from '../host/subagents.js'
import { settle, type InstallConfig, type Settings } from './config.js'
import { CassetteError, settleAll } from './errors.js'
import { CassetteWriter, createHeader, resolveCassettePath } from './format.js'
import { loadMatcher } from './matcher.js'
import { RecordingSubagentProvider } from './recording.js'
import { ReplaySubagentProvider } from './replay.js'
import type { CassetteMode } from './types.js'

export interface CassetteHandle {
  readonly mode: CassetteMode
  readonly providerName: string
  /** Absolute. */
  readonly file: string
  /** Throws if a replay has records left. A recording has none. */
  assertConsumed(): void
  /** Unregisters; then finishes the file, or checks that the replay used all of it. */
  dispose(): Promise<void>
}

type Register = (provider: SubagentProvider) => () => unknown

/** Registers a provider that records or replays. To record, the upstream must be registered already. */
export async function installCassette(ctx: Context, config: InstallConfig): Promise<CassetteHandle> {
  return install(ctx, settle(config), provider => ctx.subagents.registerProvider(provider))
}

export async function install(ctx: Context, settings: Settings, register: Register): Promise<CassetteHandle> {
  const file = resolveCassettePath(settings.file)
  const mode = settings.mode === 'record' ? 'record' : 'replay'
  const { assertConsumed, dispose } = await (mode === 'record'
    ? record(ctx, file, settings, register)
    : replay(file, settings, register))
  let disposed: Promise<void> | undefined
  const disposeOnce = (): Promise<void> => {
    disposed ??= dispose()
    return disposed
  }
  return { mode, providerName: settings.provider, file, assertConsumed, dispose: disposeOnce }
}

type Installed = Pick<CassetteHandle, 'assertConsumed' | 'dispose'>

async function record(ctx: Context, file: string, settings: Settings, register: Register): Promise<Installed> {
  const { provider: name, upstreamProvider } = settings
  const upstream = ctx.subagents.getProvider(upstreamProvider)
  if (!upstream)
    throw new CassetteError(`upstream subagent provider "${upstreamProvider}" is not registered`, 'NO_UPSTREAM')
  const { capabilities, inheritsParentContext } = upstream
  const header = createHeader({
    ...settings,
    cassette: name,
    upstream: upstreamProvider,
    capabilities,
    inheritsParentContext,
  })
  const writer = await CassetteWriter.open(file, header, settings.writeMode)
  try {
    const isUpstreamAvailable = (): boolean => ctx.subagents.getProvider(upstreamProvider) === upstream
    const provider = new RecordingSubagentProvider(name, startable(ctx, upstream), writer, {
      ...settings,
      isUpstreamAvailable,
    })
    const unregister = register(provider)
    const dispose = async (): Promise<void> => {
      const unregistered = (async () => unregister())()
      await settleAll([unregistered, provider.whenIdle().then(() => writer.close())], `cannot finish cassette ${file}`)
    }
    return { assertConsumed: () => {}, dispose }
  } catch (error) {
    await settleAll([Promise.reject(error), writer.close()], `cannot register the provider or close cassette ${file}`)
    throw error
  }
}

async function replay(file: string, settings: Settings, register: Register): Promise<Installed> {
  const { header, matcher } = await loadMatcher(file, settings.duplicatePolicy, settings.allowRedactedReplay)
  const recorded = { ...header.provider, capabilities: replayCapabilities(header.provider.capabilities) }
  const unregister = register(new ReplaySubagentProvider(settings.provider, matcher, recorded, settings))
  const dispose = async (): Promise<void> => {
    await unregister()
    if (settings.assertConsumed) matcher.assertConsumed()
  }
  return { assertConsumed: () => matcher.assertConsumed(), dispose }
}
