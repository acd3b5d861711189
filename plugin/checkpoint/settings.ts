import type { Settings } from './types.js'

type RowSettings = Omit<Settings, 'maxSnapshots'> & { maxSnapshots: number | 'unlimited' }

/** The part of a row's config that the engine takes. */
export function engineSettings(config: RowSettings): Settings {
  const { provider, gitBin, excludeGlobs, keepIgnoredFiles, verifyByHash } = config
  const { maxFileBytes, maxFiles, maxTotalBytes, maxSnapshotBytes } = config
  // Left out, it would be the count that the store remembers.
  const maxSnapshots = config.maxSnapshots === 'unlimited' ? Number.MAX_SAFE_INTEGER : config.maxSnapshots
  const limits = { maxFileBytes, maxFiles, maxTotalBytes, maxSnapshots, maxSnapshotBytes }
  return { provider, gitBin, excludeGlobs, keepIgnoredFiles, verifyByHash, ...limits }
}
