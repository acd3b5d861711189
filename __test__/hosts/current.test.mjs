import { CURRENT } from '../support/releases.ts'
import { testEveryFeature } from './features.mjs'

testEveryFeature(CURRENT)
