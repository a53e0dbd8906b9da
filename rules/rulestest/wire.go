package rulestest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/botarena/botarena/internal/conformance"
	"github.com/botarena/botarena/rules"
)

var encodingNames = [...]string{rules.JSON: "JSON", rules.Proto: "protobuf"}

func (s *subject[C, V, A]) encodings() []rules.Encoding {
	if s.variant.Proto {
		return []rules.Encoding{rules.JSON, rules.Proto}
	}
	return []rules.Encoding{rules.JSON}
}

// checkConfig checks that a stored config means what it meant, and that matches only read it.
func (s *subject[C, V, A]) checkConfig() error {
	loaded, err := s.game.Load(s.variant.Config, s.variant.Players)
	if err != nil {
		return fmt.Errorf("the resolved config does not load: %w", err)
	}
	if !bytes.Equal(loaded.Config, s.variant.Config) {
		return fmt.Errorf("resolving a resolved config changed it\nfrom %s\n  to %s", s.variant.Config, loaded.Config)
	}
	resolved := new(C)
	if err := json.Unmarshal(s.variant.Config, resolved); err != nil {
		return err
	}
	if _, err := s.game.Resolve(resolved); err != nil {
		return err
	}
	return cmp.Or(
		checkSpec(s.variant.Spec),
		mismatch("the resolved config gives another Spec", loaded.Spec, s.variant.Spec),
		checkNoNull("the config", s.variant.Config),
		s.inMatches([]conformance.Style{conformance.Restless}, func(m *match[C, V, A]) error {
			return m.sample(func() error {
				return comparison{unexportedToo: true}.mismatch("a match changed the config that all matches share", m.config, resolved)
			})
		}),
		s.inMatches([]conformance.Style{conformance.Restless}, s.checkLoaded),
	)
}

// checkLoaded compares a match, whose config is loaded, with one straight from the settings.
func (s *subject[C, V, A]) checkLoaded(m *match[C, V, A]) error {
	records, _ := m.Play(nil)
	direct := s.variant.New(m.Seed, m.Starters)
	if err := replay(direct, records); err != nil {
		return err
	}
	ending := func(sim rules.Sim) []byte {
		return fmt.Appendf(sim.AppendView(nil, rules.Omniscient, rules.JSON), " checksum %x", sim.Checksum())
	}
	return conformance.TextMismatch("the config plays differently once stored; does its JSON leave out an option?", ending(m), ending(direct))
}

func checkSpec(spec rules.Spec) error {
	if spec.MinSeats < 1 || spec.MaxTicks < 1 {
		return fmt.Errorf("MinSeats and MaxTicks must be at least 1, in %+v", spec)
	}
	return nil
}

// checkEncoding checks that a bot in another process sees and does what one in this does.
func (s *subject[C, V, A]) checkEncoding() error {
	return s.inMatches([]conformance.Style{conformance.Calm, conformance.Restless}, func(m *match[C, V, A]) error {
		return m.sample(func() error {
			for _, encoding := range s.encodings() {
				if err := cmp.Or(m.checkViews(encoding), s.checkActions(m.inputs, encoding)); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func (m *match[C, V, A]) checkViews(encoding rules.Encoding) error {
	for _, observer := range m.Observers() {
		name, view := conformance.ObserverName(observer), observe(m.state, observer)
		encoded, decoded := encoding.Append(nil, view), new(V)
		if encoding == rules.JSON {
			if err := checkNoNull(name, encoded); err != nil {
				return err
			}
		}
		if err := encoding.Decode(encoded, decoded); err != nil {
			return fmt.Errorf("%s cannot be read back from %s: %w", name, encodingNames[encoding], err)
		}
		if err := mismatch(name+" is changed by "+encodingNames[encoding], decoded, view); err != nil {
			return err
		}
	}
	return nil
}

func (s *subject[C, V, A]) checkActions(inputs []rules.Input[A], encoding rules.Encoding) error {
	// An arbitrary action may have no form in JSON, such as a direction with no name.
	if encoding == rules.JSON && !s.hasDriver() {
		return nil
	}
	for _, input := range inputs {
		if input.Status != rules.Acted {
			continue
		}
		decoded := new(A)
		if err := encoding.Decode(encoding.Append(nil, &input.Action), decoded); err != nil {
			return fmt.Errorf("an action cannot be read back from %s: %w", encodingNames[encoding], err)
		}
		if err := mismatch("an action is changed by "+encodingNames[encoding], decoded, &input.Action); err != nil {
			return err
		}
	}
	return nil
}

func checkNoNull(name string, encoded []byte) error {
	if !bytes.Contains(encoded, []byte("null")) {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if end := decoder.InputOffset(); token == nil {
			return fmt.Errorf("%s holds null, where bots expect a value such as []: …%s", name, encoded[max(0, end-40):end])
		}
	}
	return nil
}
