package html_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/export"
	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/internal/testutil/browser"
	"github.com/refgraph/refgraph/internal/testutil/picturetest"
)

const longTitle = "terraform/deployments/govuk-publishing-infrastructure (production)"

// inBothViews runs a test on a page of each view, with the fragment of an answer on it.
func inBothViews(t *testing.T, test func(b tab, answer string)) {
	t.Run("dependencies", func(t *testing.T) {
		test(open(t, analyse(t, "site", globalref.Options{}).Graph(), export.View{Title: longTitle}), "#impact=var.net")
	})
	t.Run("architecture", func(t *testing.T) {
		d := architectureOf(t, shop)
		d.Title = longTitle
		test(openArchitecture(t, d), "#show=aws_lambda_function.worker")
	})
}

// smallestText returns the least size on the screen of the texts that match.
func (b tab) smallestText(selector string) float64 {
	b.t.Helper()
	return call[float64](b, `s => Math.min(...[...document.querySelectorAll(s)].map(e => parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM?.().a ?? 1)))`, selector)
}

func (b tab) expectLegible(selector string) {
	b.t.Helper()
	if size := b.smallestText(selector); size < 11 {
		b.t.Errorf("%s is %.1f px", selector, size)
	}
}

// frameFlaws lists the parts of the frame that are squeezed, that overlap, or that leave the window.
const frameFlaws = `() => {
	const flaws = [], at = s => document.querySelector(s).getBoundingClientRect();
	const least = {h1: [100, 15], "#search": [120, 30], "#tools": [100, 30], "#stage": [0.45 * innerWidth, 0.25 * innerHeight], "#legend": [200, 20], "#panel": [275, 0.3 * innerHeight]};
	const parts = Object.keys(least);
	parts.forEach((s, i) => {
		const r = at(s);
		if (r.width < least[s][0] || r.height < least[s][1]) flaws.push(s + " is " + r.width + " by " + r.height);
		if (r.left < 0 || r.right > innerWidth + 0.5 || r.bottom > innerHeight + 0.5) flaws.push(s + " leaves the window");
		for (const other of parts.slice(0, i)) {
			const q = at(other);
			if (r.left < q.right - 1 && q.left < r.right - 1 && r.top < q.bottom - 1 && q.top < r.bottom - 1) flaws.push(s + " overlaps " + other);
		}
	});
	if (at("h1").height > 30) flaws.push("the title wraps");
	if (at("#show-help").right > innerWidth) flaws.push("the buttons are cut off");
	return flaws;
}`

func TestEveryWidthIsUsable(t *testing.T) {
	inBothViews(t, func(b tab, answer string) {
		b.load(answer)
		for _, width := range []int{1920, 1280, 1100, 1001, 960, 900, 821, 820, 700, 561, 560, 390, 320} {
			b.resize(width, 700)
			b.expectSet(fmt.Sprint("flaws at ", width), call[[]string](b, frameFlaws), nil)
			b.expectLegible("#picture text")
		}
	})
}

func TestTouchTargetsAre44Pixels(t *testing.T) {
	const small = `() => [...document.querySelectorAll("a, button, input, summary, #matches li, .node, .toggle .target")]
		.filter(e => { const r = e.getBoundingClientRect(); return e.checkVisibility() && Math.min(r.width, r.height) < 43.9 })
		.map(e => e.outerHTML.slice(0, 80))`
	inBothViews(t, func(b tab, answer string) {
		b.resize(390, 844)
		b.load(answer)
		b.press("/aws")
		b.expectSet("small targets", call[[]string](b, small), nil)
	})
}

// wide has an answer that is far too wide to be read at once.
func openWide(t *testing.T) tab {
	t.Helper()
	chain := "-- main.tf --\nvariable \"in\" {}\nresource \"x\" \"r0\" { in = var.in }\n" + picturetest.Repeat(19, `resource "x" "r%[1]d" { in = x.r%[2]d.in }`)
	return open(t, analyseText(t, chain, globalref.Options{}).Graph(), export.View{})
}

func TestAnswerIsLegibleOnADesktop(t *testing.T) {
	b := openWide(t)
	if size := b.smallestText("#picture text"); size > 7 {
		t.Fatalf("the whole picture has labels of %.1f px, which proves nothing", size)
	}
	b.click(link("var.in"))
	b.expectLegible("#picture text")
	b.expectInSight(shape("x.r0"))
	if gap := b.bounds(shape("x.r0")).X; gap > 100 {
		t.Errorf("%.0f px before the first box show nothing", gap)
	}
	b.expectMention("#beyond", "of 20 out of view")
	b.click("#fit")
	b.expectTexts("#beyond", "")

	b.click(shape("x.r12"))
	b.expectLegible("#picture text")
	b.expectInSight(shape("x.r12"))
}

func TestFocusStaysInView(t *testing.T) {
	b := openWide(t)
	b.press("g++++++")
	b.expectInSight(":focus")
	b.press(strings.Repeat(browser.ArrowRight, 8))
	b.expectInSight(":focus")

	b.press(strings.Repeat(browser.ArrowRight, 16), browser.Shift)
	if b.bounds("#stage").holds(b.bounds(":focus")) {
		t.Fatal("panning left the focus in sight")
	}
	b.press(browser.TabKey)
	b.press(browser.TabKey, browser.Shift)
	b.expectShapes(":focus", "x.r8")
	b.expectInSight(":focus")
}

func TestFocusSurvivesMore(t *testing.T) {
	b := openArchitecture(t, architectureOf(t, "-- main.tf --\nresource \"aws_sqs_queue\" \"q\" { count = 60 }\n"))
	b.click("#picture .node")
	call[any](b, `() => document.querySelector(".more").focus()`)
	b.press(browser.Enter)
	b.expectTexts(":focus code", "aws_sqs_queue.q[40]")
	b.expectInSight(":focus")
}
