import { relay } from './relay.ts';

process.exitCode = await relay(process.argv[2] ?? '', process);
