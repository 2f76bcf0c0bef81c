package addrs_test

import (
	"fmt"
	"log"

	"github.com/refgraph/refgraph/addrs"
)

func ExampleParse() {
	ref, err := addrs.Parse(`module.net["eu"].aws_subnet.private[0].tags["Name"]`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ref.Object.Module)
	fmt.Println(ref.Object.Kind, ref.Object.Type, ref.Object.Name, ref.Object.Key)
	fmt.Println(ref.Path)
	// Output:
	// module.net["eu"]
	// resource aws_subnet private [0]
	// .tags.Name
}

func ExampleObject_Unkeyed() {
	instance := addrs.Object{
		Module: addrs.Module{}.Child("net", addrs.StringKey("eu")),
		Kind:   addrs.Resource,
		Type:   "aws_subnet",
		Name:   "private",
		Key:    addrs.IntKey(0),
	}
	fmt.Println(instance)
	fmt.Println(instance.Unkeyed())
	// Output:
	// module.net["eu"].aws_subnet.private[0]
	// module.net.aws_subnet.private
}

func ExampleRef_Overlaps() {
	changed := addrs.MustParse("var.subnets[0].cidr")
	for _, read := range []string{"var.subnets", "var.subnets[*].cidr", "var.subnets[1].cidr", "var.subnets.#"} {
		fmt.Println(read, changed.Overlaps(addrs.MustParse(read)))
	}
	// Output:
	// var.subnets true
	// var.subnets[*].cidr true
	// var.subnets[1].cidr false
	// var.subnets.# false
}
