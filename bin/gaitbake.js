#!/usr/bin/env node
import module from 'node:module';

// From Node 22 on. It has to be on before the program loads, hence the dynamic import.
module.enableCompileCache?.();
await import('../dist/cli.js');
