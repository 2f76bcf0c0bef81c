package html_test

import (
	"testing"

	"github.com/refgraph/refgraph/internal/testutil/browser"
)

func TestClickOnResourceListsItsArguments(t *testing.T) {
	b := openSite(t)
	b.click(shape("aws_vpc.main"))
	b.expectFragment("#show=aws_vpc.main")
	b.expectShapes(".selected", "aws_vpc.main")
	b.expectMention("#panel header", "resource · 1 instance · main.tf:28")
	b.expectTexts(".argument", "cidr_blocklocal.pair[0]", "notereads nothing", `providerprovider["aws"]provider`, "tagsvar.tags")

	b.click(link("aws_vpc.main.cidr_block"))
	b.expectFragment("#deps=aws_vpc.main.cidr_block")
	b.expectTexts(`[data-certainty="direct"] .result`, "cidr", "[0]")

	stage := b.bounds("#stage")
	b.clickAt(browser.Point{X: stage.X + 3, Y: stage.Y + 3}, 1)
	b.expectFragment("")
	b.expectShapes(".selected")
}

func TestClickOnVariableLightsWhatItReaches(t *testing.T) {
	b := openSite(t)
	b.click(link("var.net"))
	b.expectFragment("#impact=var.net")
	b.expectShapes(`[data-lit="direct"]`, "aws_vpc.main", "aws_security_group.web", "aws_route.zone")
	b.expectShapes(`[data-lit="possible"]`, "module.app.aws_instance.web", "module.app.module.disk.aws_volume_attachment.data")
	b.expectShapes(`[data-lit="ordering"]`, "aws_s3_bucket.logs")

	b.click(".close")
	b.expectShapes("[data-lit]")
}

func TestHistoryAndLinksRestoreTheSelection(t *testing.T) {
	b := openSite(t)
	b.click(shape("aws_vpc.main"))
	b.click(link("var.tags"))
	b.expectTexts("#panel h2", "var.tags")
	b.travel(-1)
	b.expectTexts("#panel h2", "aws_vpc.main")
	b.expectShapes("[data-lit]")
	b.travel(1)
	b.expectShapes(`[data-lit="direct"]`, "aws_vpc.main", "aws_route.zone")

	b.load("#deps=aws_security_group.web.vpc_id")
	b.expectShapes(".selected", "aws_security_group.web")
	b.expectShapes("[data-lit]", "aws_vpc.main")

	b.load("#impact=var.gone%")
	b.expectMention(`#panel [role="alert"]`, "var.gone% is not an address")
}

func TestSearch(t *testing.T) {
	b := openSite(t)
	for _, c := range []struct{ name, query, want string }{
		{"a word", "TAGS", "#impact=var.tags"},
		{"several words", "disk volume_id", "#deps=module.app.module.disk.aws_volume_attachment.data.volume_id"},
		{"a path", "net.cidr", "#impact=var.net.cidr"},
		{"a file", "base.txt", `#impact=file["data/base.txt"]`},
		{"what is not drawn", "aws_eip", "#show=aws_eip.off"},
		{"an output as it is written", "module.app.address", "#deps=module.app.output.address"},
		{"a path that nothing names", "aws_vpc.main.tags.Name", "#deps=aws_vpc.main.tags"},
		{"an instance", `aws_route.zone["eu"]`, "#show=aws_route.zone"},
		{"the second match", "aws_vpc.main" + browser.ArrowDown, "#impact=aws_vpc.main.id"},
	} {
		t.Log(c.name)
		b.press("/" + c.query + browser.Enter)
		b.expectFragment(c.want)
	}
	b.press("/nowhere")
	b.expectTexts("#tally", "Nothing matches.")
	b.press(browser.Escape + "/linux")
	b.click("#matches li")
	b.expectFragment("#show=data.aws_ami.linux")
}

func TestKeyboardAloneSelectsAndAsks(t *testing.T) {
	b := openSite(t)
	b.press("/aws_vpc.main" + browser.Enter)
	b.press("g")
	b.expectShapes(":focus", "aws_vpc.main")
	b.press(browser.ArrowRight)
	next := b.values(":focus", "data-address")[0]
	if from, to := b.bounds(shape("aws_vpc.main")), b.bounds(":focus"); to.X <= from.X {
		t.Errorf("the right arrow went from %v to %s at %v", from, next, to)
	}
	b.press(browser.Enter)
	b.expectFragment("#show=" + next)
	b.press("i")
	b.expectFragment("#impact=" + next)
	b.press("d")
	b.expectFragment("#deps=" + next)
	b.press("p" + browser.TabKey + browser.TabKey + browser.Enter)
	b.expectFragment("#show=" + next)
	b.expectTexts(":focus", "Arguments")

	b.press("?")
	b.expectMention("dialog[open]", "Copyright (c) 2012-2014 Chris Pettitt")
	b.press(browser.Escape)
	b.expectTexts("dialog[open]")
	b.expectFragment("#show=" + next)
	b.press(browser.Escape)
	b.expectFragment("")
}

func TestPanAndZoom(t *testing.T) {
	b := openSite(t)
	box := shape("aws_vpc.main") + " .halo"
	start := b.bounds(box)
	at := start.middle()
	b.Drag(at, browser.Point{X: at.X + 60, Y: at.Y + 40})
	b.wait()
	b.expectNear("x after a drag", b.bounds(box).X, start.X+60)
	b.expectFragment("")
	b.press(browser.ArrowRight, browser.Shift)
	b.expectNear("x after Shift and the right arrow", b.bounds(box).X, start.X+60-80)
	b.press("+")
	b.expectNear("width after +", b.bounds(box).Width, start.Width*1.3)
	b.click("#fit")
	b.expectNear("x after Fit", b.bounds(box).X, start.X)

	b.Scroll(at, 500)
	b.wait()
	b.expectNear("width after the wheel", b.bounds(box).Width, start.Width/2)
}
