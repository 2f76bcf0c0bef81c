aside: GitHub
