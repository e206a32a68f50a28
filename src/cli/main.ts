import { Command } from 'commander';

await new Command('gaitbake').description('Bake planted walk clips into a rigged glTF character').parseAsync();
