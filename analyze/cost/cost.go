// Package cost prices requests from a dated table. A price that is not known is never taken as 0.
package cost

import (
	"cmp"
	_ "embed"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
)

//go:embed prices.toml
var embedded []byte

// Rates are US dollars per million tokens. Cached input and cache writes cost as input does, unless they have a rate.
type Rates struct {
	Input       *float64 `toml:"input"`
	CachedInput *float64 `toml:"cached_input"`
	CacheWrite  *float64 `toml:"cache_write"`
	Output      *float64 `toml:"output"`
}

// Price is one model's price from one day on.
type Price struct {
	Model string         `toml:"model"`
	From  toml.LocalDate `toml:"from"`
	// SameAs makes the model an alias.
	SameAs string `toml:"same_as"`
	Rates
	// LongContext reprices the whole of a request with more input than Above.
	LongContext *struct {
		Above int64 `toml:"above"`
		Rates
	} `toml:"long_context"`
	// Tiers holds the multiplier of each service tier.
	Tiers map[string]float64 `toml:"tiers"`

	from int64
}

// Check returns what is wrong with a price that a user wrote.
func (p *Price) Check() error {
	switch {
	case p.Model == "":
		return errors.New("a price needs a model")
	case p.SameAs == "" && !p.complete(), p.LongContext != nil && !p.LongContext.complete():
		return errors.New("a price needs input and output, and no rate below 0")
	}
	for _, multiplier := range p.Tiers {
		if !(multiplier >= 0 && multiplier < 1e9) {
			return errors.New("a tier's multiplier must be a number of 0 or more")
		}
	}
	return nil
}

func (r *Rates) complete() bool {
	for _, rate := range []*float64{r.Input, r.CachedInput, r.CacheWrite, r.Output} {
		if rate != nil && !(*rate >= 0 && *rate < 1e9) {
			return false
		}
	}
	return r.Input != nil && r.Output != nil
}

// Table holds each model's prices, oldest first.
type Table map[string][]*Price

// NewTable returns the embedded prices, with the given ones over them.
// A given price replaces its model's embedded ones from its day on, and all of them if it has no day.
func NewTable(overrides []Price) (Table, error) {
	var file struct {
		Prices []Price `toml:"price"`
	}
	if err := toml.Unmarshal(embedded, &file); err != nil {
		return nil, err
	}
	overrides = slices.Clone(overrides)
	slices.SortStableFunc(overrides, func(a, b Price) int { return cmp.Compare(a.From.String(), b.From.String()) })
	table := Table{}
	for _, price := range append(file.Prices, overrides...) {
		if price.From != (toml.LocalDate{}) {
			price.from = price.From.AsTime(time.UTC).UnixMilli()
		}
		earlier := slices.DeleteFunc(table[price.Model], func(p *Price) bool { return p.from >= price.from })
		table[price.Model] = append(earlier, &price)
	}
	return table, nil
}

// find returns the price in force, which for a request with no time is the latest.
func (t Table) find(model string, at int64) *Price {
	const longestAliasChain = 4
	for range longestAliasChain {
		prices := t[model]
		if prices == nil {
			prices = t[plainName(model)]
		}
		inForce := len(prices) - 1
		for inForce >= 0 && at != 0 && prices[inForce].from > at {
			inForce--
		}
		if inForce < 0 {
			return nil
		}
		if model = prices[inForce].SameAs; model == "" {
			return prices[inForce]
		}
	}
	return nil
}

// plainName strips a provider's prefix and a date.
func plainName(model string) string {
	model = model[strings.LastIndexByte(model, '/')+1:]
	if cut := len(model) - len("-"+time.DateOnly); cut > 0 {
		if _, err := time.Parse("-"+time.DateOnly, model[cut:]); err == nil {
			return model[:cut]
		}
	}
	return strings.TrimSuffix(model, "-latest")
}

func (p *Price) multiplier(tier string) (float64, bool) {
	if tier == "fast" {
		tier = "priority"
	}
	if multiplier, listed := p.Tiers[tier]; listed {
		return multiplier, true
	}
	if tier == "flex" {
		return 0.5, true
	}
	return 1, tier == "" || tier == "default" || tier == "standard" || tier == "auto"
}

// Of returns the cost of a request in US dollars.
func (t Table) Of(request *facts.Request) evidence.Figure {
	billing := request.Billing
	if billing.Model == "" {
		return evidence.Unknown("the recording names no model; rollouts of Codex 0.36 and later do")
	}
	price := t.find(billing.Model, request.Time)
	if price == nil {
		return evidence.Unknown("no price is known for the model " + billing.Model + "; add a [[price]] to the policy")
	}
	multiplier, listed := price.multiplier(billing.Tier)
	if !listed {
		return evidence.Unknown("no price is known for the " + billing.Tier + " tier of " + billing.Model + "; add a [[price]] to the policy")
	}
	rates := &price.Rates
	if long := price.LongContext; long != nil && request.Input > long.Above && !request.Lump {
		rates = &long.Rates
	}
	uncached := max(request.Input-request.Cached-request.CacheWrite, 0)
	perMillion := float64(uncached)**rates.Input + float64(request.Output)**rates.Output +
		float64(request.Cached)**cmp.Or(rates.CachedInput, rates.Input) + float64(request.CacheWrite)**cmp.Or(rates.CacheWrite, rates.Input)
	figure := evidence.Of(perMillion*multiplier/1e6, evidence.Estimated)
	if request.Omitted.CacheWrite && rates.CacheWrite != nil {
		return figure.Lacking(evidence.AtLeast, "cache writes cost extra and were not recorded; Codex 0.146 and later record them")
	}
	return figure
}
