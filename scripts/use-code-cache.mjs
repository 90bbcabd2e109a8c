// The build puts this at the start of cli.js. The single executable has a require() and caches of its own.
import { useCodeCaches } from './code-cache.cjs';

if (require.extensions) useCodeCaches(require.extensions);
