import type { Settings } from './types.js'

/** The part of a row's config that the engine takes. */
export function engineSettings(config: Settings): Settings {
  const { provider, gitBin, excludeGlobs, keepIgnoredFiles, verifyByHash } = config
  const { maxFileBytes, maxFiles, maxTotalBytes, maxSnapshots, maxSnapshotBytes } = config
  const limits = { maxFileBytes, maxFiles, maxTotalBytes, maxSnapshots, maxSnapshotBytes }
  return { provider, gitBin, excludeGlobs, keepIgnoredFiles, verifyByHash, ...limits }
}
