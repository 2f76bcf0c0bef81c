aside: GitLab
