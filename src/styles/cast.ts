import angry from './angry.json' with { type: 'json' };
import catwalk from './catwalk.json' with { type: 'json' };
import chicken from './chicken.json' with { type: 'json' };
import childish from './childish.json' with { type: 'json' };
import dinosaur from './dinosaur.json' with { type: 'json' };
import drunk from './drunk.json' with { type: 'json' };
import elderly from './elderly.json' with { type: 'json' };
import happy from './happy.json' with { type: 'json' };
import hurried from './hurried.json' with { type: 'json' };
import hurt from './hurt.json' with { type: 'json' };
import proud from './proud.json' with { type: 'json' };
import sad from './sad.json' with { type: 'json' };
import scared from './scared.json' with { type: 'json' };
import swagger from './swagger.json' with { type: 'json' };
import tired from './tired.json' with { type: 'json' };
import waddle from './waddle.json' with { type: 'json' };

/** The styles that were learned from actors. The build parses each one only when its `learned` is read. */
export const CAST = {
  angry,
  catwalk,
  chicken,
  childish,
  dinosaur,
  drunk,
  elderly,
  happy,
  hurried,
  hurt,
  proud,
  sad,
  scared,
  swagger,
  tired,
  waddle,
};
